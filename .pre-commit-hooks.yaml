- id: redshank
  name: Redshank
  description: Finds secrets in what a commit would add.
  entry: redshank scan --staged
  language: node
  pass_filenames: false

- id: redshank-files
  name: Redshank
  description: Finds secrets in whole files, as `pre-commit run --all-files` needs.
  entry: redshank scan
  language: node
  require_serial: true
