"""One cog for each command group. A command reads its options, calls one service and shows the result."""
