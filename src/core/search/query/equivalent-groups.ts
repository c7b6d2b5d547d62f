// Each line is a group of forms of one word. `+` joins the words of a two-word term.

const ABBREVIATIONS_AND_SPELLINGS = `
  acceptance+test uat
  accessibility a11y
  administrator admin
  allocate alloc
  analyze analyse analysis
  application app
  argument arg
  asynchronous async
  attribute attr
  authentication auth authn
  authorization authorisation auth authz
  average avg
  background bg
  behavior behaviour
  button btn
  calculate calc
  cancelled canceled
  catalog catalogue
  center centre
  certificate cert
  character char
  coauthor co+authored
  color colour
  command cmd
  command+line cli
  compatibility compat
  configuration config conf cfg
  context ctx
  continuous+integration ci
  credential creds
  customize customise
  database db
  demonstration demo
  dependency dep deps
  destination dest
  development dev
  dialog dialogue
  difference diff
  directory folder dir
  distribution distro
  documentation doc docs
  e2e end+end
  environment env
  error err
  evaluate eval
  extension ext
  facebook fb
  function func fn
  garbage+collection gc
  github gh
  gray grey
  identifier id ids
  image img
  implementation impl
  information info
  initialize initialise init
  instagram ig
  internationalization i18n localization l10n
  javascript js
  kubernetes k8s
  library lib
  license licence
  machine+learning ml
  management mgmt
  maximum max
  message msg
  minimum min
  mongodb mongo
  navigation nav
  normalize normalise
  number num
  object obj
  open+source oss
  operating+system os
  optimize optimise
  organization org
  organize organise
  package pkg
  parameter param
  password passwd pwd
  performance perf
  postgresql postgres pg
  preference pref
  previous prev
  production prod
  property prop
  pull+request merge+request pr prs
  python py
  quality+assurance qa
  regular+expression regex regexp
  repository repo
  reproduce repro
  request req
  serialize serialise
  source src
  specification spec
  statistics stats
  string str
  synchronize synchronise sync
  temporary temp tmp
  time+zone timezone tz
  typescript ts
  user+experience ux
  user+interface ui gui
  utility util
  variable var
  versus vs
  virtual+machine vm
  vulnerability vuln
  websocket ws
  youtube yt
`;

/** Inflections and derivations to which the stemmer gives different stems. */
const IRREGULAR_FORMS = `
  automate automatic
  begin began begun
  big bigger biggest
  break broke broken breakage
  bring brought
  build built
  buy bought
  catch caught
  child children
  choose chose chosen choice
  collide collision
  convert conversion
  decide decision
  deep deeper depth
  deliver delivery
  deploy deployment
  describe description
  discover discovery
  draw drew drawn
  expire expiry
  explain explanation
  fail failure
  fall fell fallen
  fast faster fastest
  forbid forbidden
  forget forgot forgotten
  freeze froze frozen
  grow grew grown growth
  hang hung
  hide hid hidden
  high higher height
  hold held
  index indices
  keep kept
  large larger largest
  long longer longest length
  lose lost loss
  low lower
  modify modification
  notify notification
  old older oldest
  override overrode overridden
  overwrite overwrote overwritten
  pay paid
  permit permission
  person people
  rebuild rebuilt
  recover recovery
  register registration
  resolve resolution
  respond response
  rewrite rewrote rewritten
  run ran
  safe safely safety
  send sent
  short shorter shortest
  show shown
  simple simpler simplify simplicity
  slow slower slowest
  small smaller smallest
  speak spoke spoken speech
  spend spent
  stick stuck
  subscribe subscription
  succeed success successful
  teach taught
  tell told
  throw threw thrown
  understand understood
  verify verification
  wide wider width
  write wrote written
`;

export const EQUIVALENT_GROUPS = ABBREVIATIONS_AND_SPELLINGS + IRREGULAR_FORMS;
