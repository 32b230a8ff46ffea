import { getStillYou } from "../../../lib/stillyou";

const handleRequest = (request: Request) => getStillYou().handle(request);

export { handleRequest as GET, handleRequest as OPTIONS, handleRequest as POST };
