"""Parts the people from their room, so that the room can be blurred and effects can play behind them."""
