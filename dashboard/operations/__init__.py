"""Looks after the store as a whole: its migrations, its backups and who has it open."""
