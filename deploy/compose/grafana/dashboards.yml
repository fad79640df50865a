apiVersion: 1
providers:
  - name: goldtower
    type: file
    options: {path: /dashboards}
