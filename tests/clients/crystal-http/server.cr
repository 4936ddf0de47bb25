# Serves JSON on a free loopback port, and loads itself from many fibers that check every reply.
require "digest/crc32"
require "http/client"
require "http/server"
require "json"

CLIENTS  =  32
REQUESTS = 150

record Order, id : Int32, items : Array(String) do
  include JSON::Serializable

  def self.numbered(id)
    new(id, Array.new(10 + id % 60) { |i| "item #{id} #{i} " * (1 + i % 5) })
  end
end

orders = {} of Int32 => Order
lock = Mutex.new
server = HTTP::Server.new([HTTP::CompressHandler.new]) do |context|
  if body = context.request.body
    order = Order.from_json(body)
    lock.synchronize { orders[order.id] = order }
  else
    id = context.request.query_params["id"].to_i
    lock.synchronize { orders.delete(id) }.to_json(context.response)
  end
end
address = server.bind_tcp("127.0.0.1", 0)
spawn { server.listen }

sums = Array.new(CLIENTS) do |number|
  result = Channel(UInt32?).new(1)
  spawn do
    client = HTTP::Client.new(address.address, address.port)
    sum = 0_u32
    REQUESTS.times do |i|
      id = number * REQUESTS + i
      client.post("/", body: Order.numbered(id).to_json)
      # Orders wait on the server for a while, so that they live through collections.
      next if i < 20
      reply = client.get("/?id=#{id - 20}").body
      raise "order #{id - 20} came back changed" if Order.from_json(reply) != Order.numbered(id - 20)
      sum = Digest::CRC32.update(reply, sum)
      # A new connection is a new fiber on the server.
      client.close if i % 10 == 0
    end
    result.send(sum)
  ensure
    result.close
  end
  result
end
sums.each { |sum| puts sum.receive }
puts orders.size
