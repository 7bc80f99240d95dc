clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.31 AllBeta=false",
]
bases:
- name: plain
  object:
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: report}
    spec:
      schedule: 30 2 * * *
      jobTemplate:
        spec:
          template:
            spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}
  create:
    name with dots: {metadata.name: a.b}
    name of 63: {metadata.name: <a*63>}
    name of 64: {metadata.name: <a*64>}
    name of 254: {metadata.name: <a*254>}
    name in capitals: {metadata.name: Web}
    no name: {metadata.name: null}
    generated name: {metadata.name: null, metadata.generateName: web-}
    generated name with dots: {metadata.name: null, metadata.generateName: a.b-}
    bad generated name: {metadata.name: null, metadata.generateName: A_}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad label: {metadata.labels.a b: c d}
    generation: {metadata.generation: 7}
    negative generation: {metadata.generation: -1}
    unknown field: {spec.colour: red}
    no image: {spec.jobTemplate.spec.template.spec.containers.0.image: null}
    bad template label: {spec.jobTemplate.spec.template.metadata.labels.a b: c}
    bad template annotation: {spec.jobTemplate.spec.template.metadata.annotations.a b: c}
    ephemeral container: {spec.jobTemplate.spec.template.spec.ephemeralContainers: [{name: debug, image: busybox}]}
    pod warning: {spec.jobTemplate.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    host network: {spec.jobTemplate.spec.template.spec.hostNetwork: true, spec.jobTemplate.spec.template.spec.containers.0.ports: [{containerPort: 80}]}
    gated pod field: {spec.jobTemplate.spec.template.spec.hostnameOverride: other}
    newer pod field: {spec.jobTemplate.spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    bad host name: {spec.jobTemplate.spec.template.spec.hostname: A_}
    name of 52: {metadata.name: <a*52>}
    name of 53: {metadata.name: <a*53>}
    generated name of 53: {metadata.name: null, metadata.generateName: <a*48>}
    no spec: {spec: null}
    no template: {spec.jobTemplate: null}
    always restarts: {spec.jobTemplate.spec.template.spec.restartPolicy: null}
    "schedule '@daily'": {spec.schedule: "@daily"}
    "schedule '@every 90m'": {spec.schedule: "@every 90m"}
    "schedule '@every soon'": {spec.schedule: "@every soon"}
    "schedule '@reboot'": {spec.schedule: "@reboot"}
    "schedule '*/15 1-5,7 ? JAN-mar sun'": {spec.schedule: "*/15 1-5,7 ? JAN-mar sun"}
    "schedule '60 * * * *'": {spec.schedule: "60 * * * *"}
    "schedule '* * * * 7'": {spec.schedule: "* * * * 7"}
    "schedule '* * 0 * *'": {spec.schedule: "* * 0 * *"}
    "schedule '5-1 * * * *'": {spec.schedule: "5-1 * * * *"}
    "schedule '*/0 * * * *'": {spec.schedule: "*/0 * * * *"}
    "schedule '* * * *'": {spec.schedule: "* * * *"}
    "schedule '0 * * * * *'": {spec.schedule: "0 * * * * *"}
    "schedule ' 0  0 * * * '": {spec.schedule: " 0  0 * * * "}
    "schedule ' '": {spec.schedule: " "}
    "schedule ', * * * *'": {spec.schedule: ", * * * *"}
    "schedule '0 0 30 2 *'": {spec.schedule: "0 0 30 2 *"}
    "schedule '0 0 L * *'": {spec.schedule: "0 0 L * *"}
    "schedule 'TZ=UTC 0 0 * * *'": {spec.schedule: "TZ=UTC 0 0 * * *"}
    "schedule 'CRON_TZ=Europe/Paris @daily'": {spec.schedule: "CRON_TZ=Europe/Paris @daily"}
    "schedule 'TZ=Mars/Olympus 0 0 * * *'": {spec.schedule: "TZ=Mars/Olympus 0 0 * * *"}
    "schedule 'TZ=UTC'": {spec.schedule: "TZ=UTC"}
    "zone 'UTC'": {spec.timeZone: "UTC"}
    "zone 'Etc/UTC'": {spec.timeZone: "Etc/UTC"}
    "zone 'Etc/GMT+5'": {spec.timeZone: "Etc/GMT+5"}
    "zone 'America/Argentina/ComodRivadavia'": {spec.timeZone: "America/Argentina/ComodRivadavia"}
    "zone 'US/Pacific'": {spec.timeZone: "US/Pacific"}
    "zone 'Europe/Kyiv'": {spec.timeZone: "Europe/Kyiv"}
    "zone 'EST5EDT'": {spec.timeZone: "EST5EDT"}
    "zone 'CEST'": {spec.timeZone: "CEST"}
    "zone 'utc'": {spec.timeZone: "utc"}
    "zone 'europe/paris'": {spec.timeZone: "europe/paris"}
    "zone 'Europe'": {spec.timeZone: "Europe"}
    "zone 'Local'": {spec.timeZone: "Local"}
    "zone '../UTC'": {spec.timeZone: "../UTC"}
    "zone '/UTC'": {spec.timeZone: "/UTC"}
    "zone 'Europe//Paris'": {spec.timeZone: "Europe//Paris"}
    "zone '+01:00'": {spec.timeZone: "+01:00"}
    "zone 'UTC '": {spec.timeZone: "UTC "}
    forbid: {spec.concurrencyPolicy: Forbid}
    selector: {spec.jobTemplate.spec.selector: {}}
    manual selector: {spec.jobTemplate.spec.manualSelector: true}
    no manual selector: {spec.jobTemplate.spec.manualSelector: false}
    bad job label: {spec.jobTemplate.metadata: {name: A_, labels: {a b: c}}}
    indexed without completions: {spec.jobTemplate.spec.completionMode: Indexed}
    indexed with long name: {metadata.name: a.b, spec.jobTemplate.spec.completionMode: Indexed, spec.jobTemplate.spec.completions: 3}
    many completions: {spec.jobTemplate.spec.completionMode: Indexed, spec.jobTemplate.spec.completions: 100001, spec.jobTemplate.spec.parallelism: 10001}
    negative numbers: {spec.jobTemplate.spec.parallelism: -1, spec.jobTemplate.spec.backoffLimit: -1}
    failure policy: {spec.jobTemplate.spec.podFailurePolicy.rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
    failure policy without rules: {spec.jobTemplate.spec.podFailurePolicy.rules: []}
    success policy: {spec.jobTemplate.spec.completionMode: Indexed, spec.jobTemplate.spec.completions: 3, spec.jobTemplate.spec.successPolicy.rules: [{succeededCount: 4}]}
    success policy without completions: {spec.jobTemplate.spec.completionMode: Indexed, spec.jobTemplate.spec.successPolicy.rules: [{succeededCount: 4}]}
    failed indexes alone: {spec.jobTemplate.spec.maxFailedIndexes: 1}
    managed: {spec.jobTemplate.spec.managedBy: example.com/queue}
    managed wrongly: {spec.jobTemplate.spec.managedBy: queue}
    replacement: {spec.jobTemplate.spec.podReplacementPolicy: Odd}
    gang: {spec.jobTemplate.spec.scheduling.schedulingPolicy.gang: {minCount: 2}}
    gang of none: {spec.jobTemplate.spec.scheduling.schedulingPolicy.gang: {minCount: 0}}
    policy of neither: {spec.jobTemplate.spec.scheduling.schedulingPolicy: {}}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    image: {spec.jobTemplate.spec.template.spec.containers.0.image: web:2}
    no image: {spec.jobTemplate.spec.template.spec.containers.0.image: null}
    old pod warning: {old.spec.jobTemplate.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    old pod warning and annotation: {old.spec.jobTemplate.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}, metadata.annotations.note: x}
    new pod warning: {spec.jobTemplate.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    newer pod field: {spec.jobTemplate.spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    name with dots: {old.metadata.name: a.b, spec.jobTemplate.spec.template.spec.containers.0.image: web:2}
    zone in schedule: {spec.schedule: TZ=UTC 0 0 * * *}
    completions: {spec.jobTemplate.spec.completions: 4}
    gang: {spec.jobTemplate.spec.scheduling.schedulingPolicy.gang: {minCount: 2}}
    gang to basic: {old.spec.jobTemplate.spec.scheduling.schedulingPolicy.gang: {}, spec.jobTemplate.spec.scheduling.schedulingPolicy: {basic: {}}}
    no more scheduling: {old.spec.jobTemplate.spec.scheduling.schedulingPolicy.gang: {}, spec.jobTemplate.spec.scheduling: null}
- name: full
  like: plain
  set:
    spec.timeZone: Europe/Paris
    spec.startingDeadlineSeconds: 60
    spec.concurrencyPolicy: Replace
    spec.suspend: true
    spec.successfulJobsHistoryLimit: 2
    spec.failedJobsHistoryLimit: 2
    spec.jobTemplate.metadata: {labels: {app: report}}
    spec.jobTemplate.spec.backoffLimit: 2
    status:
      active: [{apiVersion: batch/v1, kind: Job, name: report-1}]
      lastScheduleTime: "2025-01-01T00:00:00Z"
      lastSuccessfulTime: "2025-01-01T00:01:00Z"
  vary: {create: [spec], update: [spec], update-status: [status]}
  except: [spec.jobTemplate.spec.template.spec]
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
- name: planted
  like: plain
  planted: true
  set: {metadata.generation: 1}
  update:
    long name: {old.metadata.name: <a*53>}
    bad name: {old.metadata.name: Report}
    zone in schedule: {old.spec.schedule: TZ=UTC 0 0 * * *}
    other zone in schedule: {old.spec.schedule: TZ=UTC 0 0 * * *, spec.schedule: CRON_TZ=Asia/Tokyo @daily}
    unknown zone in schedule: {old.spec.schedule: TZ=UTC 0 0 * * *, spec.schedule: TZ=Mars/Olympus @daily}
    zone twice: {old.spec.schedule: TZ=UTC 0 0 * * *, spec.timeZone: UTC}
    zone twice as before: {old.spec.schedule: TZ=UTC 0 0 * * *, old.spec.timeZone: UTC}
    bad schedule: {old.spec.schedule: often}
    unknown zone: {old.spec.timeZone: Mars/Olympus}
    other unknown zone: {old.spec.timeZone: Mars/Olympus, spec.timeZone: Mars/Gale}
