#!lua
-- What join.lua and sync.lua share; each is sent with this before it. The first line makes Redis
-- refuse a whole script when it is out of memory, rather than stop one half way.
--
-- KEYS[1] holds the cluster's state as JSON, and is the prefix of the other keys. ARGV[1] is the
-- node's request, as JSON. A reply is a list of strings, of which the first is JSON. Times are
-- milliseconds by Redis's clock. Partitions and logs count from 0 in requests, and from 1 here.

local PARTITIONS = 256
local COMMON_LOG = PARTITIONS + 1
local LEASE = 5000

---@class Member
---@field name string
---@field token string tells apart two processes with copies of one file
---@field state "working"|"idle"|"rebuilding"|"stopped"|"lost"|"done"
---@field expires integer|false false once it is no longer a member
---@field idle_at integer|false the serial at which it had nothing to do
---@field sent integer the last parcel of its outbox that the logs hold
---@field pages integer
---@field queued integer
---@field allowance integer its part of --max-pages, spent or not
---@field must_rebuild boolean|nil notes that its file holds were trimmed when the crawl finished
---@field read {at: integer, cursors: integer[]}|nil how far it had read a while ago

---@class State
---@field terms table<string, string> the settings that all nodes must share
---@field members table<string, Member> by id
---@field serial integer grows with each entry of a log, and all else that may give a node work
---@field tips integer[] the last serial of each log
---@field plan (string|false)[] who should hold each partition
---@field pins table<string, string>|nil for each partition whose log is trimmed, who has it all
---@field is_short_of_memory boolean|nil it has been, so the trimmed notes would not fit again
---@field planned_for string
---@field owners (string|false)[] who does
---@field run_id string of the Redis process
---@field era integer
---@field past_eras table<string, integer> the serial that survived each
---@field at integer when the state was last written
---@field quiet_until integer
---@field done_at integer|nil the serial at which all were idle
---@field out_of_budget boolean|nil
---@field succeeded boolean|nil

-- Redis does not say which command of a script it refused, so this adds its name.
---@param command string
---@return any
local function call(command, ...)
    local result = redis.pcall(command, ...)
    if type(result) == "table" and result.err then
        error({ err = result.err .. " (" .. command .. ")" })
    end
    return result
end

---@param text string a section of INFO
---@param name string
---@return string
local function field(text, name)
    return string.match(text, "\n" .. name .. ":([^\r]*)") or ""
end

local request = cjson.decode(ARGV[1])
local me = tostring(request.id)
-- INFO is needed anyway, and asking it the time spares a user the right to TIME.
local server = call("INFO", "server")
local microseconds = field(server, "server_time_usec")
local now = math.floor(microseconds / 1000)
local stored = call("GET", KEYS[1])

---@type State|false
local state = stored and cjson.decode(stored)

-- If Redis's clock has been set back, no wait may last until it catches up.
local clock_went_back = state and now < state.at
if clock_went_back then
    state.quiet_until = math.min(state.quiet_until, now + LEASE)
end

---@param id string|false|nil
---@return boolean
local function is_live(id)
    local member = id and state.members[id]
    return member and member.expires and true or false
end

---@return string[] ids in order
local function live_members()
    local ids = {}
    for id in pairs(state.members) do
        if is_live(id) then
            ids[#ids + 1] = id
        end
    end
    table.sort(ids)
    return ids
end

-- Time in which Redis served nobody is not held against anyone.
local function expire_members()
    local was_down = clock_went_back or now - state.at > LEASE / 2
    for _, id in ipairs(live_members()) do
        local member = state.members[id]
        if was_down then
            member.expires = now + LEASE
        elseif member.expires <= now then
            member.expires, member.state = false, "lost"
        end
    end
end

local function save()
    state.at = now
    call("SET", KEYS[1], cjson.encode(state))
end

