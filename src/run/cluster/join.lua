-- Admits a node, or with request.trial only says whether it would. The reply has `refusal`, with
-- `may_pass` if a node that is starting too could lift it, or:
--   era      names this life of the server and the state
--   intact   the serial up to which the logs are those that the node has read
--   rebuild  notes that the node had been thanked for are gone

local MAX_NODES = 64
-- Nodes that start together get their shares at once, without handing anything over.
local GATHERING = 1000

local run_id = field(server, "run_id")

---@return integer
local function count_others()
    local count = 0
    for id, member in pairs(state.members) do
        if id ~= me and member.expires and member.expires > now then
            count = count + 1
        end
    end
    return count
end

---@return string|nil
local function conflict()
    for _, shared in ipairs({ state.terms, request.terms }) do
        for name in pairs(shared) do
            local theirs, ours = state.terms[name], request.terms[name]
            if theirs ~= ours then
                return string.format(
                    "its settings conflict: %s is %s in the cluster, but %s here",
                    name, theirs or "not given", ours or "not given")
            end
        end
    end
end

---@return string|nil
local function refusal()
    local memory = call("INFO", "memory")
    if field(memory, "maxmemory") ~= "0" and field(memory, "maxmemory_policy"):find("^allkeys") then
        return "that Redis evicts keys, which would lose URLs; set maxmemory-policy to noeviction"
    elseif not state then
        return nil
    elseif request.fresh and state.members[me] then
        return "--fresh cannot undo what the cluster knows; start over under another name"
    elseif count_others() >= MAX_NODES then
        return "it has " .. MAX_NODES .. " nodes, the most that a cluster can"
    end
    -- The first node to resume a stopped crawl may change its settings.
    local is_first = state.members[me] and count_others() == 0
    if is_first and state.terms.protocol == request.terms.protocol then
        return nil
    end
    return conflict()
end

-- A new node would take the pages of an earlier crawl for fetched, although its file lacks them.
-- That crawl has finished, or Redis has come back with it from a dump.
---@return boolean
local function is_left_over()
    if not state or state.members[me] then
        return false
    end
    return state.run_id ~= run_id or count_others() == 0 and state.done_at == state.serial
end

---@param value any
---@param count integer
---@return any[]
local function repeated(value, count)
    local list = {}
    for i = 1, count do
        list[i] = value
    end
    return list
end

---@return State
local function new_state()
    return {
        members = {},
        serial = 0,
        tips = repeated(0, COMMON_LOG),
        plan = {},
        planned_for = "",
        owners = repeated(false, PARTITIONS),
        past_eras = {},
        at = now,
        quiet_until = 0,
    }
end

-- A server that has restarted may have forgotten leases that it gave, so it waits them out.
local function begin_era()
    if state.era then
        state.past_eras[tostring(state.era)] = state.serial
    end
    if state.era or request.era ~= 0 then
        state.quiet_until = now + LEASE
    end
    state.run_id = run_id
    local digest = redis.sha1hex(run_id .. KEYS[1] .. microseconds)
    state.era = 1 + tonumber(digest:sub(1, 11), 16)
end

local refused = refusal()
if request.trial and is_left_over() then
    refused = "that name belongs to an earlier crawl, and none of its nodes is running. To crawl"
        .. " afresh, use another name or delete the keys " .. KEYS[1] .. "*; to go on with it,"
        .. " start its nodes too"
    return { cjson.encode({ refusal = refused, may_pass = true }) }
end
if refused or request.trial then
    return { cjson.encode({ refusal = refused }) }
end

state = state or new_state()
state.terms = request.terms
if state.run_id ~= run_id then
    begin_era()
end
expire_members()
if #live_members() == 0 then
    state.quiet_until = math.max(state.quiet_until, now + GATHERING)
end

local member = state.members[me] or { sent = 0, pages = 0, queued = 0, allowance = 0 }
local rebuild = request.sent > member.sent or member.must_rebuild or false
state.members[me] = member
member.name, member.token = request.name, request.token
member.state = (rebuild or request.rebuilding) and "rebuilding" or "working"
member.expires, member.idle_at, member.read = now + LEASE, false, nil
member.allowance = math.max(member.allowance, request.allowance)
save()

local intact = request.era == state.era and state.serial or state.past_eras[tostring(request.era)]
return { cjson.encode({ era = state.era, intact = intact or 0, rebuild = rebuild }) }
