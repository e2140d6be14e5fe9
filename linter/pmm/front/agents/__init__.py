"""What only one agent knows: its events, its replies and its transcripts."""
