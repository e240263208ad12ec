/** For each request that `toNodeHandler` has made, the server's own object for it, which `authenticate` is given. */
export const hostRequests = new WeakMap<Request, object>();
