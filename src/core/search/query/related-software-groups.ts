/** Each line has software terms that are related, but too loosely to replace each other in a keyword query. */
export const RELATED_SOFTWARE_GROUPS = `
  upload push publish
  download fetch pull
  remote upstream origin
  merge rebase squash
  checkout clone worktree working+copy
  changelog release+notes
  version release semver tag
  commit+message commit
  attribution coauthor credit trailer byline
  review audit inspect critique
  approve signoff consent go+ahead
  debug troubleshoot diagnose investigate
  cause root+cause reason culprit
  symptom sign
  regression bug
  bug broken
  test qa verify
  unit+test test
  integration e2e
  fixture seed sample
  assert expect
  coverage untested
  benchmark profile measure
  optimize speedup tune accelerate
  speed+up speedup optimize faster
  cache memoize reuse
  leak oom memory
  allocate garbage+collection
  cpu processor
  gpu cuda graphics
  network connection socket
  offline disconnected
  proxy gateway
  domain dns hostname
  url link address
  redirect forward
  firewall port
  cloud aws azure gcp
  computer machine laptop desktop pc workstation
  terminal shell console cli bash
  windows powershell
  mac macos
  linux ubuntu debian
  phone iphone android mobile
  browser chrome firefox safari
  script program tool
  automate script bot
  manual hand
  process daemon service
  background async detached
  wait poll sleep block
  thread concurrent
  agent subagent worker helper
  assistant claude ai llm
  token context budget
  prompt instruction
  memory note
  scrape crawl
  temporary scratch throwaway transient ephemeral
  permanent persistent durable
  file document
  directory path
  rename name
  naming name identifier
  archive deprecate retire decommission sunset
  cleanup tidy prune clean
  clear reset flush wipe
  discard revert drop
  overwrite clobber
  encoding unicode utf8 charset
  character glyph symbol letter
  text string copy wording
  comment annotation docstring
  documentation readme guide manual wiki
  format layout structure
  indent whitespace tab
  newline line+ending crlf
  quote escape
  null nil none undefined
  boolean flag
  integer number
  decimal float precision rounding
  list array collection
  dictionary map hash
  type interface
  enum variant
  class object
  constant hardcode literal magic
  default fallback
  optional nullable
  required mandatory compulsory
  duplicate dedupe twice double redundant
  unique distinct
  loop iterate
  recursive nested
  circular cycle cyclic
  import dependency
  export download
  compile typecheck
  warning lint
  lint static+analysis
  stack technology framework tooling
  library framework crate gem
  sdk client
  interface api contract
  compatibility breaking+change backward
  consumer downstream caller
  input argument
  output result
  print log output echo
  progress status
  event signal trigger
  trigger fire
  message notification
  newsletter email mailing
  sms text
  spreadsheet excel csv sheet xlsx
  report dashboard analytics
  chart graph plot diagram
  visitor traffic analytics
  statistics metrics analytics insights
  data record
  query sql
  transaction atomic
  primary+key id
  foreign+key relation
  migrate backfill
  import ingest load upload
  sync replicate mirror
  corrupt damage
  checksum hash digest
  privacy pii personal confidential sensitive private
  redact mask scrub anonymize sanitize
  access permission
  login sign+in log+in
  username handle account login
  session cookie
  unauthorized 401 403 forbidden
  not+found 404
  tenant organization workspace team
  isolate sandbox separate
  staging preview
  local localhost
  environment+variable env
  infrastructure terraform
  cluster kubernetes
  scale capacity
  button control
  menu navigation navbar sidebar
  form input field
  header heading title
  toast notification banner alert
  tooltip hover
  icon logo
  font typography
  color theme palette
  margin padding spacing gap
  align center
  width size
  scroll overflow
  responsive mobile
  animation transition
  component widget
  template view
  mockup wireframe prototype sketch
  draft prototype
  landscape horizontal wide
  portrait vertical
  screenshot capture
  video movie clip footage recording
  audio sound music
  voice speech narration
  caption subtitle
  mute silent
  translate language locale localization
  time clock timestamp
  day date
  duration length
  calendar schedule
  estimate forecast
  backlog todo task
  priority urgent critical
  scope requirement
  feature capability functionality
  milestone phase stage
  overview summary architecture
  status state
  history log
  company business organization llc
  client customer
  vendor supplier provider
  subscription billing plan
  refund payment
  expensive costly cost
  cheap free
  license copyright
`;
