# The 2011 paper's Model 3, which is told each person's formal role:
#   srr analyse meeting.flac --config config/dbn3.yaml --out results
model: dbn3
formal_roles: [PM, ID, UI, ME]  # in the order of the channels
hop: 10  # an update every ten seconds, each judged on the last minute
