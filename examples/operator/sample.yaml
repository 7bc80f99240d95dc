apiVersion: example.com/v1
kind: Database
metadata:
  name: db
spec:
  image: db:1
  replicas: 3
  storage: 1Gi
