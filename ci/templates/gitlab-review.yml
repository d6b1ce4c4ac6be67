squad-host:
  image: rust:1.100
  stage: test
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  inherit:
    default: false
  # Two runs at once would both post.
  resource_group: squad-host-$CI_MERGE_REQUEST_IID
  variables:
    SQUAD_HOST_PROJECT: YOUR_ORG/squad-host
    SQUAD_HOST_REF: "main"
    # SQUAD_PROVIDERS: anthropic
  script:
    - source=$(mktemp -d)
    - git -C "$source" init --quiet
    - >-
      git -C "$source" fetch --quiet --depth 1
      "$CI_SERVER_PROTOCOL://gitlab-ci-token:$CI_JOB_TOKEN@$CI_SERVER_FQDN/$SQUAD_HOST_PROJECT.git"
      "$SQUAD_HOST_REF"
    - git -C "$source" checkout --quiet FETCH_HEAD
    - bash "$source/ci/gitlab.sh"
  cache:
    - key: squad-host-binary
      paths: [.squad-host-cache/binary]
      when: always
    - key: squad-host-review-$CI_MERGE_REQUEST_IID
      paths: [.squad-host-cache/review]
      when: always
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# A merge request shows its report only if the target branch has one to compare it with.
squad-host-baseline:
  image: busybox
  stage: test
  needs: []
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  inherit:
    default: false
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
