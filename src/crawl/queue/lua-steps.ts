// The second half of the script: the steps of a store. Redis runs each without a break, and persists all of it or none.
// A step may arrive twice, as commands are sent again after an outage.
import { STATE } from './lua-state.ts';

export const MOST_DEATHS = 5;
/** A page with this many is its worker's only one, so that it cannot fail for what another page does. */
export const LAST_CHANCE = MOST_DEATHS - 1;

/** Its arguments are the step's name, the four limits, and then the step's own. */
export const SCRIPT = `${STATE}
local steps = {}

local function freeSlot(host, pause)
  host.active = host.active - 1
  host.paused = host.givenUp and now or math.max(host.paused, after(math.max(delay, host.crawlDelay, pause)))
end

-- Ends a delivery and gives its entry, unless it has ended already.
local function settle(id)
  local holding = call('HGET', held, id)
  if not holding then return nil end
  call('HDEL', held, id)
  local line = holding:sub(2)
  local entry = readLine(line)
  if holding:sub(1, 1) == '1' then freeSlot(hostNamed(entry.host), 0) end
  return entry, line
end

local function takeBack(holder, spared, deaths)
  for _, id in ipairs(call('HKEYS', held)) do
    if id:sub(1, #holder) == holder and not spared[id] then
      local entry = settle(id)
      entry.deaths = entry.deaths + deaths
      enqueue(entry, 0)
    end
  end
end

-- Hosts already begun get every other turn: with a long list they would otherwise wait for all the rest.
local function nextHost(preferStarted)
  local first = call('ZRANGE', due, 0, 0, 'WITHSCORES')
  if preferStarted and first[2] == '0' then
    local started = call('ZRANGEBYSCORE', due, 1, now, 'WITHSCORES', 'LIMIT', 0, 1)
    if started[1] then first = started end
  end
  return first[1], tonumber(first[2])
end

local function handOut(entry, line, id)
  local name = entry.host
  local host = hostNamed(name)
  call('ZREM', queue, line)
  call('HSET', held, id, '1' .. line)
  host.active, host.lastTask = host.active + 1, id
  host.reserved = host.givenUp and now or after(math.max(delay, host.crawlDelay))
  saveHost(name)
  local failingFor = host.failingSince and now - host.failingSince
  local health = cjson.encode({ failures = host.failures, failingFor = failingFor, givenUp = host.givenUp })
  return { id, entry.json, tonumber(call('HGET', seen, entry.digest)), entry.failures, entry.deaths, health }
end

-- How many more tasks may be handed out, and whether the crawl is over.
local function status()
  local pages, holding = call('HMGET', counts, 'done', 'failed', 'queued'), call('HLEN', held)
  local room = maxPages - (pages[1] or 0) - (pages[2] or 0) - holding
  return room, holding == 0 and (room <= 0 or tonumber(pages[3] or 0) == 0)
end

function steps.status()
  local _, finished = status()
  return { call('GET', session) or '', finished and 1 or 0 }
end

-- Gives whether the holder's work is over, the wait or -1, and the tasks.
function steps.take(forSession, shift, holder, serial, wanted, holding, known)
  if shift ~= '' and (call('GET', session) ~= forSession or call('HGET', shifts, shift) ~= holder) then return { 1, -1, {} } end
  if known ~= '' then
    takeBack(holder, cjson.decode(known), 0)
    for name in pairs(touched) do saveHost(name) end
  end
  local room, finished = status()
  local tasks = {}
  while #tasks < math.min(room, tonumber(wanted)) do
    local name, time = nextHost((serial + #tasks) % 2 == 0)
    if not name then break end
    if time > now then return { 0, time - now, tasks } end
    local line = firstLine(name)
    local entry = readLine(line)
    local goesAlone = entry.deaths == ${LAST_CHANCE}
    if goesAlone and holding + #tasks > 0 then break end
    -- With the time in it, an id is new even when this step runs twice.
    tasks[#tasks + 1] = handOut(entry, line, table.concat({ holder, serial + #tasks, now }, ' '))
    if goesAlone then break end
  end
  return { finished and 1 or 0, -1, tasks }
end

function steps.release(id, json)
  local holding, turn = call('HGET', held, id), cjson.decode(json)
  if not holding or holding:sub(1, 1) == '0' then return end
  call('HSET', held, id, '0' .. holding:sub(2))
  local host = hostNamed(holding:match('^1(%S+)'))
  if turn.health == 'bad' then
    host.failures, host.failingSince = host.failures + 1, host.failingSince or now
  elseif turn.health == 'good' then
    host.failures, host.failingSince = 0, nil
  end
  host.crawlDelay, host.givenUp = turn.crawlDelay or host.crawlDelay, turn.giveUp or host.givenUp
  if turn.requested then return freeSlot(host, turn.pause or 0) end
  host.active = host.active - 1
  if host.lastTask == id then host.reserved = now end
end

function steps.postpone(id, wait, failures)
  local entry = settle(id)
  if not entry then return end
  entry.failures = failures
  enqueue(entry, tonumber(wait) > 0 and now + wait or 0)
end

function steps.holdRequests(name, wait)
  local host = hostNamed(name)
  host.nextRequest = math.max(host.nextRequest or 0, after(tonumber(wait)))
end

function steps.beginRequest(name, rest)
  local wait = (hostNamed(name).nextRequest or 0) - now
  if wait > 0 then return wait end
  steps.holdRequests(name, rest)
  return 0
end

local function countResult(outcome, records, incomplete, sign)
  count('queued', -sign)
  count(outcome, sign)
  count('records', sign * records)
  count('incomplete', sign * incomplete)
end

function steps.commit(id, depth, outcome, records, incomplete, result, lines, keepLinks)
  local entry, line = settle(id)
  if not entry then return 0 end
  local position = call('HINCRBY', counts, 'lastPosition', 1)
  call('XADD', results, string.format('0-%.0f', position), outcome, result)
  countResult(outcome, records, incomplete, 1)
  if outcome == 'failed' then call('RPUSH', failed, cmsgpack.pack({ position, records, incomplete, line })) end
  if lines == '' then return 1 end
  if keepLinks == '1' then call('HSET', links, entry.digest, depth .. ' ' .. lines) end
  add(lines, depth - call('HGET', seen, entry.digest))
  return 1
end

function steps.seed(lines, names)
  for name in names:gmatch('%S+') do call('SADD', sites, name) end
  add(lines, 0)
end

-- Gives how many are left.
function steps.requeueFailed(most)
  for _ = 1, math.min(tonumber(most), call('LLEN', failed)) do
    local position, records, incomplete, line = unpack(cmsgpack.unpack(call('LPOP', failed)))
    call('XDEL', results, string.format('0-%.0f', position))
    countResult('failed', records, incomplete, -1)
    local entry = readLine(line)
    entry.failures, entry.deaths = 0, 0
    enqueue(entry, 0)
  end
  return call('LLEN', failed)
end

-- A new coordinator gives the hosts that had been given up another chance.
function steps.forgive(cursor)
  local found = call('HSCAN', hosts, cursor, 'COUNT', 1000)
  for index = 1, #found[2], 2 do
    local known = cmsgpack.unpack(found[2][index + 1])
    if known.givenUp or known.failures > 0 then
      local host = hostNamed(found[2][index])
      host.failures, host.failingSince, host.givenUp = 0, nil, nil
    end
  end
  return found[1]
end

function steps.dismiss(shift, holder, deaths)
  if call('HGET', shifts, shift) == holder then call('HDEL', shifts, shift) end
  takeBack(holder, {}, tonumber(deaths))
end

-- A stalled job is delivered again, and its new holder ends what the last one left.
function steps.join(forSession, shift, holder)
  if call('GET', session) ~= forSession then return end
  local earlier = call('HGET', shifts, shift)
  if earlier and earlier ~= holder then steps.dismiss(shift, earlier, 1) end
  call('HSET', shifts, shift, holder)
end

local reply = steps[ARGV[1]](unpack(ARGV, 6))
save()
return reply
`;
