"""The routes: ordinary FastAPI routers, one for each audience."""
