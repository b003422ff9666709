"""From frames to turns: who spoke when, who held the floor, and how they sounded."""
