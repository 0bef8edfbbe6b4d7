apiVersion: 1
providers:
  - {name: callroute, type: file, options: {path: /etc/grafana/dashboards}}
