"""What the graphics statements draw with: BASIC's geometry, its bitmap and its sprite motion."""
