# A nightly filter in one pod, with local Spark. Needs Kubernetes 1.26 or later.
#   kubectl create secret generic genrespark-s3 --from-env-file=s3.env
#   kubectl apply -f conf/cronjob.yaml
apiVersion: batch/v1
kind: CronJob
metadata:
  name: genrespark-filter
spec:
  schedule: "30 2 * * *"
  # S3 has no lock, so this is what keeps two runs apart.
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 21600
  failedJobsHistoryLimit: 7
  jobTemplate:
    spec:
      # A retry does only what the stopped run left.
      backoffLimit: 3
      podFailurePolicy:
        rules:
          # Status 3 means finished, with unreadable input named in the log. A retry would find
          # nothing new, exit with 0 and hide it. Status 2, wrong usage, would only recur.
          - action: FailJob
            onExitCodes:
              containerName: filter
              operator: In
              values: [2, 3]
          - action: Ignore
            onPodConditions:
              - type: DisruptionTarget
                status: "True"
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          containers:
            - name: filter
              # The image of docker/Dockerfile, under the name that you pushed it to.
              image: genrespark:latest
              args:
                - genrespark
                - filter
                - s3://corpus/crawl
                - s3://corpus/filtered
                - --keep
                - news,howto:0.8
              # AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and perhaps AWS_ENDPOINT_URL.
              envFrom:
                - secretRef:
                    name: genrespark-s3
              # Spark runs one task for each core of the limit.
              resources:
                requests: {cpu: 8, memory: 12Gi}
                limits: {cpu: 8, memory: 12Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
