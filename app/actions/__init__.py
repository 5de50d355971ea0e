"""What the user can do: each action once, the menus that hold them, and the work behind them."""
