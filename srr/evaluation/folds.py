from srr.training.folds import speaker_folds as speaker_folds
