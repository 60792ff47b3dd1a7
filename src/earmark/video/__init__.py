"""The picture of a video, as far as subtitles need it."""
