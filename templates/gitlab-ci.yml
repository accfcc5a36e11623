# The gate on merge requests. Set OPENAI_API_KEY as a masked CI/CD variable.
errorbar:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - npm ci
    - git fetch origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - >-
        npx errorbar gate --base-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --labels "$CI_MERGE_REQUEST_LABELS"
        --json errorbar/results.json --markdown errorbar/report.md --junit errorbar/junit.xml
  cache:
    key: errorbar-$CI_COMMIT_REF_SLUG
    paths: [.errorbar/store.sqlite*]
    when: always
  artifacts:
    when: always
    paths: [errorbar/]
    reports:
      junit: errorbar/junit.xml
