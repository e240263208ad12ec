import { belay } from "../../../../lib/belay";

const handle = async (request: Request): Promise<Response> => (await belay()).fetch(request);

export { handle as GET, handle as POST };
