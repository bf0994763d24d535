-- One exchange with a member: renews its lease, appends its parcels (ARGV[2] on, to request.logs),
-- and tells it what is its own. A reply without `marks` means that it must not fetch.
--   marks    a character for each partition: 1 keep it, 2 give it up, 0 it is another's
--   cursors  how far the parcels after the JSON take each log; `behind` if there are more
--   granted, asked, lent  leases: see crawl/cluster/leases.c

local REPLY_SIZE = 256 * 1024
local REPLY_ENTRIES = 2000
local ENTRIES_AT_ONCE = 8
-- A node commits at least once a second, so what it had read this long ago is in its file.
local COMMITTED_AFTER = 2000

if not state or state.era ~= request.era or not is_live(me) then
    return { cjson.encode({ rejoin = true }) }
end
local member = state.members[me]
if member.token ~= request.token then
    return { cjson.encode({ refusal = "another process has joined with a copy of this file" }) }
end

local reply = {}
local strings = { "" }
local cursors = request.cursors
local moved = {}

---@param name string
---@return string
local function key(name)
    return KEYS[1] .. ":" .. name
end

local function note_change()
    state.serial = state.serial + 1
end

local function take_report()
    member.expires = now + LEASE
    member.sent, member.allowance = request.sent, request.allowance
    member.pages, member.queued = request.pages, request.queued
    member.idle_at = request.idle and request.serial
    member.state = request.rebuilding and "rebuilding" or request.idle and "idle" or "working"
    state.succeeded = state.succeeded or request.succeeded
end

local function append_parcels()
    for i, number in ipairs(request.logs) do
        local log = number + 1
        note_change()
        call("XADD", key("log:" .. log), state.serial .. "-0", me, ARGV[i + 1])
        if cursors[log] >= state.tips[log] then
            cursors[log], moved[log] = state.serial, true
        end
        state.tips[log] = state.serial
    end
end

-- Rendezvous hashing with a cap: shares are even, a change of members moves little, and nodes that
-- resume get the hosts that their files hold.
---@param ids string[]
local function make_plan(ids)
    local least, larger_left = math.floor(PARTITIONS / #ids), PARTITIONS % #ids
    local shares = {}
    for partition = 1, PARTITIONS do
        local best, best_weight
        for _, id in ipairs(ids) do
            local share = shares[id] or 0
            if share < least or (share == least and larger_left > 0) then
                local weight = tonumber(redis.sha1hex(id .. ":" .. partition):sub(1, 8), 16)
                if not best or weight > best_weight then
                    best, best_weight = id, weight
                end
            end
        end
        shares[best] = (shares[best] or 0) + 1
        larger_left = larger_left - (shares[best] > least and 1 or 0)
        local pin = state.pins and state.pins[tostring(partition)]
        state.plan[partition] = not pin and best or is_live(pin) and pin
    end
end

local function free_partitions()
    for _, partition in ipairs(request.release) do
        if state.owners[partition + 1] == me then
            state.owners[partition + 1] = false
        end
    end
end

---@param ids string[]
local function follow_members(ids)
    local roster = table.concat(ids, " ")
    if state.planned_for == roster then
        return
    end
    state.planned_for = roster
    make_plan(ids)
    for partition, owner in ipairs(state.owners) do
        state.owners[partition] = is_live(owner) and owner
    end
    note_change()
end

local function assign_partitions()
    local marks, has_gained = {}, false
    for partition, planned in ipairs(state.plan) do
        if planned == me and not state.owners[partition] then
            state.owners[partition], has_gained = me, true
        end
        marks[partition] = state.owners[partition] ~= me and "0" or planned == me and "1" or "2"
    end
    reply.marks = table.concat(marks)
    if has_gained then
        note_change()
    end
    if has_gained or not request.placed then
        reply.lent = call("HKEYS", key("hosts"))
    end
end

local size_read, entries_read = 0, 0

---@param log integer
---@return boolean whole false if the reply is full first
local function read_log(log)
    local stream = key("log:" .. log)
    while cursors[log] < state.tips[log] do
        local first = cursors[log] + 1
        local entries = call("XRANGE", stream, first, "+", "COUNT", ENTRIES_AT_ONCE)
        if #entries == 0 then
            error("the stream " .. stream .. " has been deleted; delete " .. KEYS[1] .. " too")
        end
        for _, entry in ipairs(entries) do
            if size_read >= REPLY_SIZE or entries_read >= REPLY_ENTRIES then
                return false
            end
            local sender, notes = entry[2][1], entry[2][2]
            if sender ~= me then
                strings[#strings + 1] = notes
            end
            size_read, entries_read = size_read + #notes, entries_read + 1
            cursors[log], moved[log] = tonumber(string.match(entry[1], "%d+")), true
        end
    end
    return true
end

local function read_logs()
    for log = COMMON_LOG, 1, -1 do
        local is_mine = log == COMMON_LOG or state.owners[log] == me and state.plan[log] == me
        if is_mine and cursors[log] < state.tips[log] and not read_log(log) then
            reply.behind = true
            return
        end
    end
end

-- A lease is a field "HOLDER NEXT" of a hash. A host that is not lent is its partition's owner's.
---@param lease {[1]: string, [2]: integer|nil} its key, and for a host its partition
---@return string hash, string|false borrower, string|false holder, string|false next
local function look_up(lease)
    local hash = key(lease[2] and "hosts" or "addresses")
    local first, second = string.match(call("HGET", hash, lease[1]) or " ", "(%d*) (%d*)")
    local borrower = is_live(first) and first
    local holder = borrower or lease[2] and state.owners[lease[2] + 1] or false
    return hash, borrower, holder, is_live(second) and second
end

local function return_leases()
    for _, lease in ipairs(request.give) do
        local hash, _, holder, next_holder = look_up(lease)
        if holder == me and next_holder and next_holder ~= me then
            call("HSET", hash, lease[1], next_holder .. " ")
        elseif holder == me then
            call("HDEL", hash, lease[1])
        end
        call("SREM", key("asked:" .. me), lease[1])
    end
end

local function grant_leases()
    reply.granted = {}
    for _, lease in ipairs(request.want) do
        local hash, borrower, holder, next_holder = look_up(lease)
        -- Without a holder it is an address, or a host that is pinned to an absent node.
        if not holder and (not lease[2] or not state.plan[lease[2] + 1]) then
            call("HSET", hash, lease[1], me .. " ")
            holder = me
        end
        if holder == me then
            reply.granted[#reply.granted + 1] = lease[1]
        elseif holder then
            if not next_holder then
                call("HSET", hash, lease[1], (borrower or "") .. " " .. me)
            end
            call("SADD", key("asked:" .. holder), lease[1])
        end
    end
    reply.asked = call("SMEMBERS", key("asked:" .. me))
end

-- A lost node may have spent all that it was allowed, so none of that is given out again.
---@param live_count integer
local function share_budget(live_count)
    local allowed, spent = 0, 0
    for _, each in pairs(state.members) do
        allowed = allowed + each.allowance
        spent = spent + (each.expires and each.pages or each.allowance)
    end
    local free = math.max(request.budget - allowed, 0)
    reply.more_pages = math.min(request.need, math.ceil(free / live_count))
    member.allowance = member.allowance + reply.more_pages
    reply.out_of_budget = spent >= request.budget
    if state.out_of_budget ~= reply.out_of_budget then
        state.out_of_budget = reply.out_of_budget
        note_change()
    end
end

---@param ids string[]
---@return boolean
local function is_paused(ids)
    for _, id in ipairs(ids) do
        if state.members[id].state == "rebuilding" then
            return true
        end
    end
    return now < state.quiet_until
end

-- A node that is idle at the current serial has heard, and dealt with, all that there is.
---@param ids string[]
---@return boolean
local function is_done(ids)
    for _, id in ipairs(ids) do
        if state.members[id].idle_at ~= state.serial then
            return false
        end
    end
    for partition, planned in ipairs(state.plan) do
        if state.owners[partition] ~= planned then
            return false
        end
    end
    return true
end

-- Once a log is trimmed, only the file of its owner has the whole partition, and any other node
-- would fetch its pages again. So the partition is pinned to that owner.
---@param partition integer
---@param serial integer the last entry to remove
local function trim(partition, serial)
    if call("XTRIM", key("log:" .. partition), "MINID", serial + 1) == 0 then
        return
    end
    state.pins = state.pins or {}
    state.pins[tostring(partition)] = state.owners[partition]
    if state.tips[partition] <= serial then
        state.tips[partition] = 0
    end
end

---@return boolean
local function is_half_full()
    local memory = call("INFO", "memory")
    local limit = tonumber(field(memory, "maxmemory")) or 0
    return limit > 0 and tonumber(field(memory, "used_memory")) > limit / 2
end

-- A pinned partition has no failover, so a running crawl is trimmed only when it must be.
local function trim_if_short_of_memory()
    if member.read and now < member.read.at + COMMITTED_AFTER then
        return
    end
    local committed = member.read and member.read.cursors
    local is_short = is_half_full()
    member.read = { at = now, cursors = is_short and { unpack(cursors) } or nil }
    if not is_short or not committed then
        return
    end
    state.is_short_of_memory = true
    for partition, owner in ipairs(state.owners) do
        if owner == me and state.plan[partition] == me then
            trim(partition, committed[partition])
        end
    end
end

-- For the last node to leave a finished crawl: every owner has read and committed all. Nodes that
-- resume write the notes again. One that is lost or stopped may never do so, and then all is kept.
local function trim_finished_crawl()
    for _, each in pairs(state.members) do
        if each.state ~= "done" then
            return
        end
    end
    for partition, owner in ipairs(state.owners) do
        if owner then
            trim(partition, state.serial)
        end
    end
    for _, each in pairs(state.members) do
        each.must_rebuild = not state.is_short_of_memory or nil
    end
end

local function unpin_once_all_have_rebuilt()
    if not member.must_rebuild or request.rebuilding then
        return
    end
    member.must_rebuild = nil
    for _, each in pairs(state.members) do
        if each.must_rebuild then
            return
        end
    end
    if not state.is_short_of_memory then
        state.pins, state.planned_for = nil, ""
    end
end

---@return boolean
local function has_finished()
    return state.done_at == state.serial and member.idle_at == state.serial
end

---@param outcome "stopped"|"done"
local function dismiss(outcome)
    member.expires, member.state = false, outcome
    reply.ended, reply.done = true, outcome == "done"
end

local function serve()
    local ids = live_members()
    if is_paused(ids) then
        return
    end
    follow_members(ids)
    assign_partitions()
    trim_if_short_of_memory()
    read_logs()
    grant_leases()
    if request.budget then
        share_budget(#ids)
    end
    if is_done(ids) then
        state.done_at = state.serial
    end
    for _, id in ipairs(ids) do
        reply.others_idle = reply.others_idle or state.members[id].state == "idle"
    end
end

---@return table[]
local function roll()
    local held, nodes = {}, {}
    for _, owner in ipairs(state.owners) do
        held[owner] = (held[owner] or 0) + 1
    end
    for id, each in pairs(state.members) do
        nodes[#nodes + 1] = {
            name = each.name,
            state = reply.done and each.expires and "done" or each.state,
            partitions = each.expires and not reply.done and held[id] or 0,
            pages = each.pages,
            queued = each.queued,
        }
    end
    return nodes
end

take_report()
expire_members()
append_parcels()
free_partitions()
return_leases()
unpin_once_all_have_rebuilt()
-- Once all is done, those that leave must not make work for the rest.
if not request.leaving and not has_finished() then
    serve()
end
if has_finished() then
    reply.marks = nil
    dismiss("done")
    trim_finished_crawl()
elseif request.leave then
    dismiss("stopped")
end
save()

reply.cursors = {}
for log in pairs(moved) do
    reply.cursors[#reply.cursors + 1] = { log - 1, cursors[log] }
end
reply.serial, reply.lease, reply.succeeded = state.serial, LEASE, state.succeeded
reply.nodes = (request.roll or reply.ended) and roll() or nil
strings[1] = cjson.encode(reply)
return strings
