"""The formats that broadcasters ask for, and what every subtitle file needs before it is delivered."""
