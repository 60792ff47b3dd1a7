from page.browsers import *  # noqa: F403
