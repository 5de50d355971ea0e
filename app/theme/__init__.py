"""How the application looks: colours, the style sheet, icons and painted bars."""
