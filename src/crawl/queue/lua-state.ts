// The first half of the script that runs inside Redis: the layout of a crawl, its hosts and its frontier.

/**
 * A crawl's keys, which are also the names of the script's variables. Times are Redis's own, so workers' clocks may differ.
 *
 * - `seen`: an entry's digest → the least depth at which it was found
 * - `queue`: a sorted set in the order of its text, "host due id digest failures deaths JSON", so a host's entries are a range
 * - `hosts`: a name → its slots, pauses and health
 * - `due`: the hosts that have an entry and a free slot, by when they may be asked; 0 if they never were
 * - `held`: a task's id → "1" while it has its host's slot, or else "0", and then its line of `queue`
 * - `shifts`: a BullMQ job's id → the holder who works it; a task's id starts with its holder
 * - `links`: a digest → that page's depth and links, kept only under a tight limit on depth
 * - `results`: a stream, in the order of the commits; `failed`: what it takes to queue the failed ones again
 * - `session`: the coordinator for which tasks are handed out
 */
export const KEYS = [
  'seen',
  'queue',
  'hosts',
  'due',
  'held',
  'shifts',
  'links',
  'results',
  'failed',
  'counts',
  'sites',
  'notes',
  'session',
] as const;

export const STATE = `
local ${KEYS.join(', ')} = unpack(KEYS)
local call = redis.call
local delay, perHost, maxPages, maxDepth = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

-- The clock drops fractions of a millisecond, which would make a wait that much too short.
local function after(wait)
  return wait > 0 and now + wait + 1 or now
end

local changes = {}
local function count(name, amount)
  changes[name] = (changes[name] or 0) + amount
end

-- A host is read once in a call, and saved and scheduled at its end.
local touched = {}
local function hostNamed(name)
  if not touched[name] then
    local packed = call('HGET', hosts, name)
    touched[name] = packed and cmsgpack.unpack(packed) or { active = 0, reserved = 0, paused = 0, crawlDelay = 0, failures = 0 }
  end
  return touched[name]
end

local function firstLine(name)
  return call('ZRANGEBYLEX', queue, '[' .. name .. ' ', '(' .. name .. '!', 'LIMIT', 0, 1)[1]
end

local function saveHost(name)
  local host = touched[name]
  touched[name] = nil
  call('HSET', hosts, name, cmsgpack.pack(host))
  local line = host.active < perHost and firstLine(name)
  if not line then return call('ZREM', due, name) end
  call('ZADD', due, math.max(host.reserved, host.paused, tonumber(line:match(' (%d+)'))), name)
end

local function save()
  for name in pairs(touched) do saveHost(name) end
  for name, amount in pairs(changes) do
    if amount ~= 0 then call('HINCRBY', counts, name, amount) end
  end
end

local function readLine(line)
  local host, id, digest, failures, deaths, start = line:match('^(%S+) %d+ (%d+) (%S+) (%d+) (%d+) ()')
  return { host = host, id = id, digest = digest, failures = tonumber(failures), deaths = tonumber(deaths), json = line:sub(start) }
end

local function enqueue(entry, time)
  local order = string.format('%013.0f %012.0f', time, entry.id)
  call('ZADD', queue, 0, table.concat({ entry.host, order, entry.digest, entry.failures, entry.deaths, entry.json }, ' '))
  hostNamed(entry.host)
end

-- Each line is "digest bare depth host JSON", where bare is the digest of a variant's URL alone, or "-".
-- A page that is found again by a shorter way has its kept links added again, that much higher.
local function add(lines, levels)
  local lists = { { lines, levels } }
  local firstId, added = nil, 0
  for _, list in ipairs(lists) do
    for digest, bare, written, host, json in list[1]:gmatch('(%S+) (%S+) (%d+) (%S+) ([^\\n]+)') do
      local depth = written - list[2]
      local known = tonumber(call('HGET', seen, digest))
      if not known or known > depth then
        call('HSET', seen, digest, depth)
        if known and known <= maxDepth then
          local kept = call('HGET', links, digest)
          if kept then
            local keptDepth, start = kept:match('^(%d+) ()')
            lists[#lists + 1] = { kept:sub(start), keptDepth - depth }
          end
        else
          count('tooDeep', (depth > maxDepth and 1 or 0) - (known and 1 or 0))
          if depth <= maxDepth then
            if bare ~= '-' then call('HSETNX', seen, bare, 0) end
            firstId = firstId or tonumber(call('HGET', counts, 'lastId')) or 0
            added = added + 1
            enqueue({ host = host, id = firstId + added, digest = digest, failures = 0, deaths = 0, json = json }, 0)
          end
        end
      end
    end
  end
  count('lastId', added)
  count('queued', added)
end
`;
