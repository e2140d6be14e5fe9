"""What only Claude Code knows: its settings, its imports, its events and its transcripts."""
