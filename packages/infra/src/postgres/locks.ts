// Belay's own advisory locks. Migrations and nodes of other versions use these numbers, so none may change.

/** A lock is keyed by "BLAY" and a second number. */
export const lockClass = 0x424c4159;
export const [schemaLock, blobsLock] = [0, 1];

/** In place of `lockClass` for the writers of a memory's scope, whose hash is the second number. */
export const scopeLockClass = lockClass + 1;
