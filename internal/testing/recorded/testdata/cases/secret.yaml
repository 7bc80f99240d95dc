bases:
- name: plain
  object:
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    data: {a: YQ==}
    stringData: {b: text}
  vary: {create: [stringData], update: [stringData]}
  create:
    empty: {data: {}, stringData: {}}
    text wins: {stringData.a: other}
    only text: {data: null}
    bad keys: {data: {a/b: ""}, stringData: {..: ""}}
    not base64: {data.a: "!"}
    largest: {stringData.b: <a*1048575>}
    too large: {stringData.b: <a*1048576>}
    own type: {type: "Any text!"}
    token: {type: kubernetes.io/service-account-token, metadata.annotations.(kubernetes.io/service-account.name): web}
    token without an account: {type: kubernetes.io/service-account-token}
    dockercfg: {type: kubernetes.io/dockercfg, stringData.(.dockercfg): "{}"}
    dockercfg missing: {type: kubernetes.io/dockercfg}
    dockercfg is a list: {type: kubernetes.io/dockercfg, stringData.(.dockercfg): "[]"}
    docker config: {type: kubernetes.io/dockerconfigjson, stringData.(.dockerconfigjson): '{"auths": {}}'}
    docker config is null: {type: kubernetes.io/dockerconfigjson, stringData.(.dockerconfigjson): "null"}
    docker config is empty: {type: kubernetes.io/dockerconfigjson, stringData.(.dockerconfigjson): ""}
    docker config missing: {type: kubernetes.io/dockerconfigjson}
    basic with an empty username: {type: kubernetes.io/basic-auth, stringData.username: ""}
    basic with a password: {type: kubernetes.io/basic-auth, stringData.password: a}
    basic with neither: {type: kubernetes.io/basic-auth}
    ssh: {type: kubernetes.io/ssh-auth, stringData.ssh-privatekey: a}
    ssh is empty: {type: kubernetes.io/ssh-auth, stringData.ssh-privatekey: ""}
    tls is empty: {type: kubernetes.io/tls, stringData: {tls.crt: "", tls.key: ""}}
    tls has no certificate in its PEM:
      type: kubernetes.io/tls
      stringData:
        tls.crt: "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
        tls.key: "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n"
    tls without a key: {type: kubernetes.io/tls, stringData.(tls.crt): ""}
    tls with neither: {type: kubernetes.io/tls}
    bootstrap token: {type: bootstrap.kubernetes.io/token}
  update:
    type changes: {type: example.com/other}
    type is left out: {old.type: example.com/other, type: null}
    type is spelt out: {type: Opaque}
    tls stays empty: {old.type: kubernetes.io/tls, old.stringData: {tls.crt: "", tls.key: ""}}

- name: immutable
  like: plain
  set: {immutable: true}
  vary: {update: [immutable, stringData]}
  update:
    label: {metadata.labels: {a: b}}
    same value as data: {stringData: null, data.b: dGV4dA==}
    new key: {data.c: ""}
    empty data again: {old.data: {}, old.stringData: {}}
