"""The page that loads the front end, the manual's pages, and how they are served."""
