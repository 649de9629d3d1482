-- The file dies with the run, so it needs no log, checkpoint or sync. Only runs of one value are worth compressing.
SET fsync_mode = 'none';
SET disabled_compression_methods = 'alp,alprd,bitpacking,dict_fsst,dictionary,fsst,roaring,zstd';
PRAGMA disable_checkpoint_on_shutdown;
ATTACH {file} AS tables (RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'latest');
USE tables;
DETACH memory
