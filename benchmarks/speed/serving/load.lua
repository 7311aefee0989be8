-- wrk script. Arguments: a file of `PATH<TAB>BODY` lines, the line to start at, and requests a
-- second (0 for as fast as the answers come).
local ffi = require("ffi")
ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } instant;
  int clock_gettime(int clock, instant *time);
]]
local MONOTONIC, instant = 1, ffi.new("instant")

local function now()
  ffi.C.clock_gettime(MONOTONIC, instant)
  return tonumber(instant.seconds) * 1e3 + tonumber(instant.nanoseconds) / 1e6
end

local requests, sent, only_thread = {}, 0, nil
statuses = {}

function setup(thread)
  only_thread = thread
end

function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("([^\t]*)\t(.*)")
    requests[#requests + 1] = wrk.format("POST", path, { ["Content-Type"] = "application/json" }, body)
  end
  sent = tonumber(args[2])
  local rate, due = tonumber(args[3]), nil
  if rate > 0 then
    -- All connections share one timetable, so a slow answer does not put off the next request.
    function delay()
      due = (due or now()) + 1e3 / rate
      return math.max(due - now(), 0)
    end
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status)
  statuses[status] = (statuses[status] or 0) + 1
end

function done(summary, latency)
  local counts, errors = {}, summary.errors
  for status, count in pairs(only_thread:get("statuses")) do
    counts[#counts + 1] = string.format('"%d": %d', status, count)
  end
  io.write(string.format(
    '{"seconds": %f, "statuses": {%s}, "socket_errors": %d, "p50_ms": %f, "p99_ms": %f}\n',
    summary.duration / 1e6, table.concat(counts, ", "),
    errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
