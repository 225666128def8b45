"""Signing in: through OIDC, with throttled passwords, and as a pod."""
