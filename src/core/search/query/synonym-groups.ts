/** Each line has words that developers use for the same thing. `+` joins the words of a two-word term. */
export const SYNONYM_GROUPS = `
  delete remove erase drop purge wipe destroy destructive
  create add insert new
  update modify change edit alter mutate
  copy clone duplicate replicate
  move migrate relocate transfer
  replace override overwrite swap substitute
  save store persist
  load fetch retrieve read
  send emit dispatch publish deliver
  show display render appear visible
  hide hidden disappear invisible vanish
  start launch boot startup
  stop halt terminate kill shutdown
  restart reboot reload
  run execute invoke
  build compile bundle
  deploy release ship publish rollout cd
  rollback roll+back revert undo restore
  upgrade bump update
  install setup provision
  enable activate
  disable deactivate
  fix repair patch resolve workaround
  check verify validate
  search lookup query
  choose pick select decide decision
  prefer preference favor like
  allow permit
  deny reject refuse forbid block restrict
  prevent avoid guard protect
  skip bypass ignore omit
  ask prompt confirm
  merge combine join
  split separate divide cut
  truncate cut trim clip
  sort order
  convert transform translate
  parse decode deserialize
  rewrite refactor redesign restructure
  design plan architecture
  bug defect issue problem
  error exception failure fail
  crash panic fatal segfault fail
  broken break fail
  hang freeze stuck deadlock stall
  outage incident downtime down
  postmortem retrospective retro
  mistake pitfall gotcha antipattern
  flaky intermittent nondeterministic unstable
  slow latency performance sluggish lag
  fast faster speed performance optimize cache
  stale outdated obsolete old expired
  deprecated legacy obsolete old
  unused dead orphan
  missing absent lack omit
  empty blank
  whitespace space blank gap
  wrong incorrect invalid
  differ mismatch drift diverge inconsistent
  conflict collision collide clash
  concurrent parallel simultaneous race
  lock mutex
  retry backoff
  timeout deadline
  throttle rate+limit quota
  limit cap maximum threshold
  dangerous destructive unsafe risky
  secure security protect harden
  vulnerability cve exploit
  encrypt cipher crypto
  login signin authentication auth
  logout signout
  signup register registration
  permission authorization role privilege acl rbac
  credential secret password token api+key
  certificate tls ssl https
  root superuser sudo
  anonymous public unauthenticated
  user customer account
  developer engineer programmer
  owner maintainer author
  server host machine node
  backend server admin
  frontend client ui
  production live
  website site storefront
  page screen view
  dialog modal popup
  dropdown select combobox
  checkbox tick
  click tap press
  mobile phone
  label badge tag chip
  image picture photo
  docker container image
  style css theme
  field attribute property column
  row record entry
  table grid
  schema migration ddl
  database sql postgres mysql sqlite
  persistence database storage orm
  queue broker
  job task worker
  cron schedule periodic
  endpoint route url api
  request call
  response reply answer
  callback webhook hook
  middleware filter interceptor
  listener handler subscriber
  notification alert notify
  email mail smtp
  chat conversation session
  log trace
  monitoring metrics telemetry observability
  health healthcheck liveness readiness probe
  setting configuration config option preference
  flag toggle switch
  argument parameter option
  function method helper
  package dependency library module
  plugin extension addon
  mock stub fake spy
  test spec
  lint format
  ticket issue story
  sprint iteration milestone
  roadmap backlog future todo later
  goal purpose objective vision aim
  process workflow procedure
  convention guideline rule policy standard
  git commit
  ci pipeline workflow
  bulk batch mass
  big large huge
  small tiny little
  brief short terse concise
  verbose long lengthy
  gradual incremental progressive rollout
  percentage percent fraction ratio
  uppercase lowercase case
  location path
  backup snapshot dump
  memory ram heap
  disk storage filesystem
  date timestamp
  money currency price amount
  payment billing invoice checkout
  cart basket
  shop store
  cost price expense
  llm model ai
  assistant agent
  pagination paging
`;
