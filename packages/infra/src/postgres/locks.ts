// The keys of Belay's advisory locks. Migrations and other versions of Belay use the same numbers, so none may change.

/** A lock is keyed by "BLAY" and a second number. */
export const lockClass = 0x424c4159;
export const [schemaLock, blobsLock] = [0, 1];

/** The first number of the lock on a scope's memories. The second number is the scope's hash. */
export const scopeLockClass = lockClass + 1;

/** The first number of the lock on a block of runs in the search index. The second number is the block's, modulo 64. */
export const blockLockClass = lockClass + 2;
