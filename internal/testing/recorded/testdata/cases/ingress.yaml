bases:
- name: full
  object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      ingressClassName: nginx
      defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
      tls: [{hosts: [example.com], secretName: web-tls}]
      rules:
      - host: example.com
        http:
          paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
          - {path: /api, pathType: ImplementationSpecific, backend: {service: {name: api, port: {name: http}}}}
    status:
      loadBalancer:
        ingress: [{ip: 192.0.2.1, hostname: lb.example.com, ports: [{port: 80, protocol: TCP}]}]
  vary: {create: [spec], update: [spec], update-status: [status]}
  create:
    nothing to route: {spec.rules: null, spec.defaultBackend: null}
    wildcard: {spec.rules.0.host: "*.example.com", spec.tls.0.hosts: ["*.example.com"]}
    lone star: {spec.rules.0.host: "*", spec.tls.0.hosts: ["*"]}
    star inside: {spec.rules.0.host: "a.*.com", spec.tls.0.hosts: ["a*.com"]}
    wildcard without paths: {spec.rules.0: {host: "*.example.com", http: {paths: []}}}
    address as host: {spec.rules.0.host: 192.0.2.1, spec.tls.0.hosts: [192.0.2.1]}
    address with zeros as host: {spec.rules.0.host: 192.0.2.01}
    host with a port: {spec.rules.0.host: "example.com:80"}
    exact: {spec.rules.0.http.paths.0.pathType: Exact}
    double slash: {spec.rules.0.http.paths.0.path: /a//b, spec.rules.0.http.paths.1.path: /a//b}
    dot inside: {spec.rules.0.http.paths.0.path: /a/./b}
    dots inside: {spec.rules.0.http.paths.0.path: /a/../b}
    dot at the end: {spec.rules.0.http.paths.0.path: /a/.}
    dots at the end: {spec.rules.0.http.paths.0.path: /a/..}
    dots in a name: {spec.rules.0.http.paths.0.path: /a../.b}
    escaped slash: {spec.rules.0.http.paths.0.path: /a%2fb}
    escaped slash in capitals: {spec.rules.0.http.paths.0.path: /a%2Fb}
    pattern: {spec.rules.0.http.paths.0.path: "/a(/|$)(.*)", spec.rules.0.http.paths.1.path: "/(["}
    no type and no backend: {spec.rules.0.http.paths.0: {path: a}}
    port by name and number: {spec.rules.0.http.paths.0.backend.service.port.name: http}
    service and resource: {spec.defaultBackend.service: {name: web}}
    resource in path form: {spec.defaultBackend.resource: {kind: a/b, name: ..}}
    service starts with a digit: {spec.rules.0.http.paths.0.backend.service.name: 1web}
    class annotated: {spec.ingressClassName: null, metadata.annotations.(kubernetes.io/ingress.class): nginx}
    class annotated empty: {spec.ingressClassName: null, metadata.annotations.(kubernetes.io/ingress.class): ""}
    class annotated alike: {metadata.annotations.(kubernetes.io/ingress.class): nginx}
    class annotated otherwise: {metadata.annotations.(kubernetes.io/ingress.class): traefik}
  update:
    nothing: {}
    empty list again: {old.spec.tls: []}
    class annotated: {spec.ingressClassName: null, metadata.annotations.(kubernetes.io/ingress.class): nginx}
    class annotated otherwise: {metadata.annotations.(kubernetes.io/ingress.class): traefik}
    bad secret: {spec.tls.0.secretName: Bad}
  update-status:
    address misspelt: {status.loadBalancer.ingress.0.ip: 192.0.2.01}
    address in capitals: {status.loadBalancer.ingress.0.ip: "2001:DB8::1"}
    address as host name: {status.loadBalancer.ingress.0.hostname: 192.0.2.1}
    the spec is ignored: {spec.rules.0.host: "*"}

- name: stored earlier
  like: full
  planted: true
  update:
    bad secret allows another: {old.spec.tls.0.secretName: Bad, spec.tls.0.secretName: Worse}
    bad wildcard rule allows another: {old.spec.rules.0: {host: "*.example.com", http: {paths: []}}, spec.rules.1: {host: "*.example.org", http: {paths: [{}]}}}
    bad wildcard rule allows no other host: {old.spec.rules.0: {host: "*.example.com", http: {paths: []}}, spec.rules.0.host: example.com}
    service with a digit allows another: {old.spec.rules.0.http.paths.0.backend.service.name: 1web, spec.rules.0.http.paths.1.backend.service.name: 2api}
    default service with a digit: {old.spec.defaultBackend: {service: {name: 1web, port: {number: 80}}}}
  update-status:
    address misspelt: {old.status.loadBalancer.ingress.0.ip: 192.0.2.01}
