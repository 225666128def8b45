"""The Django project, with one app per concern. Internal."""
