import type { DescMethod } from "@bufbuild/protobuf";

/** Return the fields that every response of a `Transport` has. The envelope carries no headers. */
export function buildResponse<Method extends DescMethod, Body>(method: Method, message: Body) {
  return { service: method.parent, method, message, header: new Headers(), trailer: new Headers() };
}
