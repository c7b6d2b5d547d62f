/** Each line has general English words that share one of their meanings. */
export const RELATED_ENGLISH_GROUPS = `
  begin start
  end finish complete done
  finish close
  continue resume proceed
  pause suspend
  cancel abort abandon
  postpone defer delay later
  quit exit leave
  keep retain preserve
  remain stay persist
  stay keep
  lose drop vanish
  get obtain receive
  give provide supply offer
  grant allow give
  find locate discover detect
  catch detect notice
  look+for search grep
  see view
  watch monitor observe track
  tell inform notify
  say state mention
  talk discuss conversation
  explain describe clarify
  ask question request
  suggest propose recommend offer advise
  suggestion idea proposal
  agree accept approve
  disagree object critique push+back
  reject decline dismiss
  criticism critique feedback
  honest blunt frank candid
  polite friendly tone
  opinion advice view
  advisor expert consultant
  guess assume speculate
  invent fabricate hallucinate make+up
  trust rely depend
  doubt uncertain unsure
  know learn understand
  lesson learning insight knowledge
  remember memory recall
  forget miss omit overlook
  think consider evaluate
  compare diff contrast
  match equal identical
  similar alike resemble analogous
  different distinct separate
  consistent uniform
  try attempt experiment
  retry repeat rerun
  repeat recur
  reuse share
  reinvent rebuild duplicate
  make create produce generate
  build implement develop
  write draft compose
  word phrase wording
  language jargon terminology vocabulary
  name call label
  cite quote reference
  write+down record note document
  introduce add
  include contain
  exclude omit
  attach link connect
  connect integrate
  join concat concatenate
  group cluster bundle
  collect gather aggregate
  extract pull
  strip remove
  fill populate
  increase raise grow
  decrease reduce lower shrink
  expand extend
  adjust tweak tune
  improve enhance
  correct fix
  correct right accurate
  mistake error wrong
  false wrong
  real actual genuine
  fake dummy placeholder
  fail error
  succeed pass
  problem trouble difficulty
  risk danger hazard
  safe secure
  precaution safety safeguard guard
  accident incident
  harm damage hurt
  important critical essential crucial
  minor trivial small
  major big significant
  best optimal recommended
  option alternative choice
  alternative instead
  approach method strategy technique methodology
  step procedure recipe checklist
  habit pattern practice
  principle philosophy tenet
  rule constraint invariant
  reason rationale why
  result outcome effect
  effect impact consequence
  example sample instance
  occurrence instance
  part section piece portion
  whole entire full complete
  partial incomplete
  single one
  several multiple many
  few small
  extra additional
  enough sufficient
  exceed over+limit overflow
  first initial
  last final latest
  previous prior earlier old former
  next following subsequent
  current latest
  recent new
  early premature
  immediate instant
  quick fast rapid
  sudden unexpected
  often frequent
  rare occasional
  always every
  forever infinite endless
  daily nightly
  simple easy plain
  complex complicated difficult hard
  clear obvious explicit
  unclear ambiguous vague confusing
  arbitrary random
  exact precise strict
  silent quiet unnoticed
  noisy spam
  nonsense gibberish garbage garbled
  ugly messy
  tidy clean neat
  same identical unchanged
  available accessible
  unavailable unreachable down
  ready prepared
  busy occupied lock
  valid legal
  need require
  necessary required
  unnecessary redundant needless
  want prefer
  dislike hate avoid
  responsible owner
  belong own
  boss manager lead
  colleague teammate coworker
  job role profession occupation career
  experience background expertise skill
  person user
  contact people
  child kid
  student learner pupil
  teacher instructor tutor
  course class lesson
  employee staff
  buy purchase order
  sell sale
  pay charge
  spend cost
  earn revenue income
  fund subsidy grant
  discount coupon promotion
  place location
  city town
  country region
  car vehicle
  top above
  bottom below
  near close
  inside within
  outside external
  internal private
  size dimension
  amount quantity count number
  total sum
  threshold cutoff
  range interval
  level tier
  kind type category
  sequence order
  position rank
  shape structure
  source origin
  target destination
  border boundary edge
  blank white
  effort work
  meeting call
  topic subject
  behave behavior
  waste burn consume
  interrupt disturb
  interfere conflict clobber
  cover overlap overlay
  stuck block
  swallow suppress silence
  expose leak reveal
`;
