-- The figures of docs/behaviour.md, taken as a player would see them. Each is given the name of a herding quadruped.
local Game, Mountain, Watch, twin = ...
local distance = Watch.distance
local FRAME = 1 / 30
local measures = {}

local function start(name, count, setup)
    setup.options, setup.frame_time = Watch.options({ [name] = count }, setup.seed or 1), setup.frame_time or FRAME
    local game = Game.load(setup)
    Watch.all_is_well(game, count)
    return game
end

local function watch_from(game, entity, length)
    game.camera = { x = entity.x - length * 0.8, y = entity.y, z = entity.z + length * 0.6 }
end

-- Where a vertex of the first section is at some time of a clip.
local function vertex_at(entity, name, seconds, vertex)
    local clip = entity.clips[name]
    local frame = clip.loop and seconds / clip.seconds % 1 * clip.frames or math.min(seconds / clip.seconds, 1) * (clip.frames - 1)
    local first = math.floor(frame)
    local second, t = clip.loop and (first + 1) % clip.frames or math.min(first + 1, clip.frames - 1), frame - first
    local x, y, z = string.unpack('<fff', entity.model.bytes, clip.at + (first * clip.vertices + vertex - 1) * 24)
    local u, v, w = string.unpack('<fff', entity.model.bytes, clip.at + (second * clip.vertices + vertex - 1) * 24)
    return x + (u - x) * t, y + (v - y) * t, z + (w - z) * t
end

local function shape(entity, clip, seconds, source, weight)
    local points, count = {}, entity.clips[clip].vertices
    for vertex = 1, count, math.ceil(count / 400) do
        local point, from = { vertex_at(entity, clip, seconds, vertex) }, source and source[#points + 1]
        for axis = 1, from and 3 or 0 do point[axis] = from[axis] + (point[axis] - from[axis]) * weight end
        points[#points + 1] = point
    end
    return points
end

local function farthest_move(before, after)
    local most = 0
    for i, a in ipairs(before) do
        local b = after[i]
        most = math.max(most, (a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
    end
    return math.sqrt(most)
end

-- One animal, watched from 8 m, through feeding, sleeping, waking and being startled in each.
local function eventful_poses(name)
    local game = start(name, 1, { hour = 19 })
    local entity = game.entities[1]
    game:run(900, function(time)
        game.hour = time % 450 < 250 and 12 or 2
        game.people = { time % 225 > 220 and { x = entity.x - 1000, y = entity.y } or nil }
        watch_from(game, entity, 800)
    end)
    return Watch.all_is_well(game, 1)[1]
end

-- The most that any vertex moves in a frame, from a change of clip to the end of its fade, and while lying down or getting
-- up. A running leg outdoes the limit by itself, so those changes give a second figure: what they add to the run's own.
function measures.vertex_move(name)
    local entity = eventful_poses(name)
    local most, most_added, changes, shown, source = 0, 0, 0, nil, nil
    for i = 2, #entity.poses do
        local last, pose = entity.poses[i - 1], entity.poses[i]
        if pose.clip ~= last.clip then source, changes = shown or shape(entity, last.clip, last.seconds), changes + 1 end
        if pose.weight < 1 or last.weight < 1 or pose.clip == 'lie_down' then
            local before = shown or shape(entity, last.clip, last.seconds)
            shown = shape(entity, pose.clip, pose.seconds, source, pose.weight)
            local move = farthest_move(before, shown)
            if entity.rig.clips[pose.clip].stride and pose.clip ~= 'walk' then
                local own = pose.clip == last.clip and farthest_move(shape(entity, last.clip, last.seconds), shape(entity, pose.clip, pose.seconds))
                most_added = math.max(most_added, move - (own or 0))
            else
                most = math.max(most, move)
            end
        else
            shown = nil
        end
    end
    Watch.need(changes > 50, 'only %d changes of clip', changes)
    return most, most_added
end

local function sole_in_world(entity, paw, pose)
    local x, y = 0, 0
    for _, vertex in ipairs(paw.sole) do
        local u, v = vertex_at(entity, pose.clip, pose.seconds, vertex)
        x, y = x + u / #paw.sole, y + v / #paw.sole
    end
    local cos, sin = math.cos(math.rad(pose.yaw)), math.sin(math.rad(pose.yaw))
    return { x = pose.x + x * cos - y * sin, y = pose.y + x * sin + y * cos }
end

-- How fast a baked sole moves over level ground in the middle half of its stance, while the animal turns by more than 5
-- degrees a second and is not frightened: the mean, and the 95th percentile.
function measures.paw_slide(name)
    local game = start(name, 3, { slope = 0 })
    watch_from(game, game.entities[1], 1200)
    game:run(600)
    local slides, total = {}, 0
    for _, entity in ipairs(Watch.all_is_well(game, 3)) do
        for i = 2, #entity.poses do
            local from, to = entity.poses[i - 1], entity.poses[i]
            local gait, elapsed = entity.rig.clips[to.clip], to.time - from.time
            if gait.stride and from.clip == to.clip and from.weight == 1 and math.abs(to.yaw - from.yaw) > 5 * elapsed then
                for index, paw in ipairs(entity.rig.paws) do
                    local function is_planted(pose) return math.abs((pose.seconds / gait.duration + gait.offsets[index]) % 1 / gait.stance - 0.5) < 0.25 end
                    if is_planted(from) and is_planted(to) then
                        slides[#slides + 1] = distance(sole_in_world(entity, paw, from), sole_in_world(entity, paw, to)) / elapsed
                        total = total + slides[#slides]
                    end
                end
            end
        end
    end
    Watch.need(#slides > 500, 'it hardly turns')
    table.sort(slides)
    return total / #slides, slides[math.ceil(#slides * 0.95)]
end

-- The fewest poses a second that any of five gets while they flee, with the camera 17 m above them, at 30 and at 60 frames.
function measures.poses_a_second(name)
    local fewest = math.huge
    for _, frame_time in ipairs({ 1 / 30, 1 / 60 }) do
        local game = start(name, 5, { frame_time = frame_time }):run(20)
        local function chase()
            local x, y = 0, 0
            for _, entity in ipairs(game.entities) do x, y = x + entity.x / 5, y + entity.y / 5 end
            game.people, game.camera = { { x = x, y = y - 1000 } }, { x = x, y = y, z = Mountain.surface(game, x, y) + 1700 }
        end
        game:run(2, chase)
        local counts = {}
        for i, entity in ipairs(game.entities) do counts[i] = #entity.poses end
        game:run(2, chase)
        for i, entity in ipairs(Watch.all_is_well(game, 5)) do
            Watch.need(entity.rig.clips[entity.clip].stride, 'it does not flee, but plays %s', entity.clip)
            fewest = math.min(fewest, (#entity.poses - counts[i]) / 2)
        end
    end
    return fewest
end

-- A skier comes at 10 m/s, aimed 1 m aside, from 24 directions by day and by night. The nearest that any gets.
function measures.nearest_skier(name)
    local nearest = math.huge
    for trial = 1, 48 do
        local game = start(name, 1, { seed = trial, hour = trial > 24 and 2 or 12 }):run(10 + trial * 0.37)
        local entity, yaw, aside = game.entities[1], math.rad(trial * 15), trial % 2 == 0 and 100 or -100
        local cos, sin, x, y = math.cos(yaw), math.sin(yaw), entity.x, entity.y
        game:run(6, function(time)
            local along = 1000 * time - 4000
            game.people = { { x = x + along * cos - aside * sin, y = y + along * sin + aside * cos } }
            nearest = math.min(nearest, distance(entity, game.people[1]))
        end)
        Watch.all_is_well(game, 1)
    end
    return nearest
end

-- Two mods of eight animals, with the same settings. The least distance between an animal of each, over 20 seeds.
function measures.gap_between_mods(name)
    local least = math.huge
    for seed = 1, 20 do
        local game = Game.load({ beside = twin, paused = true, options = { counts = { [name] = 8 }, seed = seed } })
        Watch.need(#game.entities == 16, game.log)
        for i = 1, 8 do
            for j = 9, 16 do least = math.min(least, distance(game.entities[i], game.entities[j])) end
        end
    end
    return least
end

-- In milliseconds of the stand-in's account, for five that are chased from the moment that the loading screen goes.
function measures.longest_frame(name)
    local game = start(name, 5, { piste = true })
    game:run(120, function(time)
        watch_from(game, game.entities[1], 500)
        game.people = { { x = Mountain.MEADOW.x, y = time % 20 * 1000 - 10000 } }
    end)
    Watch.all_is_well(game, 5)
    return 1000 * game.longest_frame
end

return measures
