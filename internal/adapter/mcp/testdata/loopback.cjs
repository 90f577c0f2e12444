// server-everything listens on every interface. Loaded before it, this keeps it to a free loopback port.
const { Server } = require("node:http");
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`http://127.0.0.1:${this.address().port}/mcp`));
};
