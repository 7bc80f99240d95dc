bases:
- name: plain
  object:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {app.yaml: "a: 1"}
    binaryData: {logo: AAEC}
  vary: {create: [data], update: [data]}
  create:
    empty: {data: {}, binaryData: {}}
    good keys: {data: {.env: "", A_b-c.9: "", <a*253>: "", a..b: ""}}
    bad keys: {data: {"": "", .: "", ..: "", ..a: "", a/b: "", "a b": "", <a*254>: ""}}
    bad binary key: {binaryData: {a/b: ""}}
    key in both: {binaryData.(app.yaml): AAEC}
    not base64: {binaryData.logo: "!"}
    number as value: {data.port: 80}
    largest: {data: {a: <a*1048573>}}
    too large: {data: {a: <a*1048574>}}
  update:
    becomes immutable with a change: {immutable: true, data.more: a}

- name: immutable
  like: plain
  set: {immutable: true}
  vary: {update: [immutable, data]}
  update:
    label: {metadata.labels: {a: b}}
    new key: {data.more: a}
    binary value: {binaryData.logo: AAED}
    binary data goes: {binaryData: null}
    empty data again: {old.data: {}}
    empty binary data again: {old.binaryData: {}}
