// The catalog's tables. Each build has a catalog of its own, so they never need migrating. Times are microseconds
// since 1970.
#pragma once

#define CATALOG_SCHEMA                                                                                                 \
    /* A row for each JDK and application that a job has told of, whether or not its layer is built. */                \
    "CREATE TABLE IF NOT EXISTS layers ("                                                                              \
    "  key TEXT PRIMARY KEY,"                                                                                          \
    "  jdk_key TEXT,"  /* NULL for a JDK. */                                                                           \
    "  jdk_home TEXT," /* These two only for a JDK. */                                                                 \
    "  image_checksum TEXT,"                                                                                           \
    "  title TEXT NOT NULL,"                                                                                           \
    "  checksum TEXT," /* NULL unless the layer is published. */                                                       \
    "  bytes INTEGER NOT NULL DEFAULT 0,"                                                                              \
    "  code_bytes INTEGER NOT NULL DEFAULT 0,"                                                                         \
    "  classes INTEGER NOT NULL DEFAULT 0,"                                                                            \
    "  queued_at INTEGER,"                             /* NULL unless a build is wanted or under way. */               \
    "  builds INTEGER NOT NULL DEFAULT 0,"             /* How often the builder ran. */                                \
    "  failures INTEGER NOT NULL DEFAULT 0,"           /* Builds that failed since the last that did not. */           \
    "  rejections INTEGER NOT NULL DEFAULT 0,"         /* Layers that jobs found stale since they last used one. */    \
    "  crashes INTEGER NOT NULL DEFAULT 0,"            /* Jobs in a row that crashed under the layer. */               \
    "  crashes_anyway BOOLEAN NOT NULL DEFAULT FALSE," /* The program has crashed without layers too. */               \
    "  failed_at INTEGER NOT NULL DEFAULT 0,"                                                                          \
    "  error TEXT,"                                                                                                    \
    "  inputs TEXT," /* A digest of the state of the class path's files when hints last came. */                       \
    "  runs INTEGER NOT NULL DEFAULT 0,"                                                                               \
    "  classes_loaded INTEGER NOT NULL DEFAULT 0," /* Over all runs. */                                                \
    "  classes_cached INTEGER NOT NULL DEFAULT 0,"                                                                     \
    "  used_at INTEGER NOT NULL);"                                                                                     \
    "CREATE INDEX IF NOT EXISTS queue ON layers (queued_at) WHERE queued_at IS NOT NULL;" /* A packed BuildRequest     \
                                                                                             with the JDK and the      \
                                                                                             application filled in. */ \
    "CREATE TABLE IF NOT EXISTS subjects ("                                                                            \
    "  key TEXT PRIMARY KEY REFERENCES layers ON DELETE CASCADE,"                                                      \
    "  request BLOB NOT NULL);" /* A packed Report, without its hints. */                                              \
    "CREATE TABLE IF NOT EXISTS last_runs ("                                                                           \
    "  key TEXT PRIMARY KEY REFERENCES layers ON DELETE CASCADE,"                                                      \
    "  ended_at INTEGER NOT NULL,"                                                                                     \
    "  report BLOB NOT NULL);" /* 'pending', then 'taken' by a build, then gone, or 'settled' if they turned out to    \
                                  add nothing. */                                                                      \
    "CREATE TABLE IF NOT EXISTS hints ("                                                                               \
    "  key TEXT NOT NULL REFERENCES layers ON DELETE CASCADE,"                                                         \
    "  digest TEXT NOT NULL,"                                                                                          \
    "  state TEXT NOT NULL DEFAULT 'pending',"                                                                         \
    "  UNIQUE (key, digest));"                                                                                         \
    "CREATE TABLE IF NOT EXISTS listings ("                                                                            \
    "  key TEXT PRIMARY KEY REFERENCES layers ON DELETE CASCADE,"                                                      \
    "  classes BLOB," /* See wire/listing.h. */                                                                        \
    "  strings BLOB);"
