# yaml-language-server: $schema=../../workflow/config.schema.json
# The talk's own scale:  shufflelab build benchmarks/talk_scale/config.yaml
#
# These are synthetic stand-ins. The talk's graphs are not available, so only the numbers of
# nodes and links are theirs; the distributions of degrees are our choice.

seed: 2015
trials: 3  # enough for an interval, and so for verdicts

graphs:
  irlbot_stand_in:  # 640M nodes, 6.8B links
    nodes: 640_000_000
    in_degree: {law: zipf, exponent: 0.8, mean: 10.625}
    out_degree: same
  webbase_stand_in:  # 635M nodes, 4.2B links
    nodes: 635_000_000
    in_degree: {law: zipf, exponent: 0.8, mean: 6.614173228346}
    out_degree: {law: binomial, mean: 6.614173228346}
