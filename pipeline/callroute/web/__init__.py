"""What is served over HTTP or opened in a browser: the gateway, the dashboard and reports."""
