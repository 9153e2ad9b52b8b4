-- A starter script: the animals rest, feed and wander in their habitats. It is yours to change, and
-- `foxconv pack` never overwrites it. Lengths are centimetres, times are seconds and angles are degrees.
local json = require('json')

local STEP = 1 / 30 -- the animals think at a fixed rate, so a seed always tells the same story
local TURN_RATE = 90
local SNOW_GATHERS, SNOW_MELTS = 60, 180 -- from bare to white, and back
local DEFAULT_RADIUS = 1500

-- What an animal can do: the words that pick its clip, best first, how long it lasts, and what may follow.
local ACTIVITIES = {
    idle = { words = { 'idle', 'stand', 'rest' }, lasts = { 2, 7 }, next = { 'walk', 'walk', 'feed' } },
    feed = { words = { 'feed', 'eat', 'graz', 'peck', 'sniff' }, lasts = { 4, 10 }, next = { 'idle', 'walk' } },
    walk = { words = { 'walk', 'trot', 'swim', 'fly', 'run' }, lasts = { 6, 15 }, next = { 'idle', 'feed' } },
}

local function clamp(value, low, high) return math.max(low, math.min(high, value)) end
local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end
local function within(value, low, high) return type(value) == 'number' and value >= low and value <= high end

local function ahead(place, yaw, length)
    return { x = place.x + math.cos(math.rad(yaw)) * length, y = place.y + math.sin(math.rad(yaw)) * length }
end

-- Each animal has its own generator, which is saved with it. math.random is shared with every other mod.
local function random(life, low, high)
    life.random = life.random * 48271 % 2147483647
    return low + (high - low) * life.random / 2147483647
end

local function spot_in(circle, life)
    return ahead(circle, random(life, 0, 360), circle.radius * 0.9 * math.sqrt(random(life, 0, 1)))
end

local function find_clip(kind, words)
    for _, word in ipairs(words) do
        local near
        for _, clip in ipairs(kind.clips) do
            if clip.name == word then return clip end
            near = near or (clip.name:find('%f[%a]' .. word) and clip) -- `eating`, but not `death`
        end
        if near then return near end
    end
end

-- A clip for each activity that the animal has one for. With no idle, any looping clip will do, a gait last.
local function choose_clips(kind)
    local clips = {}
    for name, activity in pairs(ACTIVITIES) do clips[name] = find_clip(kind, activity.words) end
    for _, clip in ipairs(kind.clips) do
        clips.idle = clips.idle or (clip.loop and not clip.stride and clip ~= clips.walk and clip) or nil
    end
    clips.idle = clips.idle or clips.walk or kind.clips[1]
    return clips
end

return function(api)
    -- `foxconv pack` describes each kind of animal there: its files, size and clips.
    local kinds = json.decode(api:read_asset('Assets/animals.json')).animals
    -- An animal is its kind, home circle, clips and game handle, and its `life`: the part that is saved.
    local animals, state = {}, nil

    -- The game raises an error if a paw leaves the map. A map is a rectangle, so two corners settle it.
    local function on_map(place, reach)
        return api:environment(place.x - reach, place.y - reach).inside
            and api:environment(place.x + reach, place.y + reach).inside
    end

    local function may_stand(animal, place)
        return distance(place, animal.home) <= animal.home.radius and on_map(place, animal.kind.reach)
    end

    local function begin(animal, name)
        local life, clip, lasts = animal.life, animal.clips[name], ACTIVITIES[name].lasts
        if name ~= life.activity then life.clock = 0 end
        life.activity, life.left = name, clip.loop and random(life, lasts[1], lasts[2]) or clip.seconds
        life.goal = name == 'walk' and spot_in(animal.home, life) or nil
    end

    local function walk(animal)
        local life, clip = animal.life, animal.clips.walk
        local stride = clip.stride or animal.kind.height -- only a ground rig measures it
        local turn = (math.deg(math.atan(life.goal.y - life.y, life.goal.x - life.x)) - life.yaw + 180) % 360 - 180
        life.yaw = (life.yaw + clamp(turn, -TURN_RATE * STEP, TURN_RATE * STEP)) % 360
        local length = stride / clip.seconds * STEP * math.max(0.3, math.cos(math.rad(turn))) -- slower in a turn
        local place = ahead(life, life.yaw, length)
        if may_stand(animal, place) then
            life.x, life.y = place.x, place.y
            life.clock = life.clock + length / stride * clip.seconds -- one cycle a stride, so paws do not slide
        elseif math.abs(turn) < 1 then
            life.left = 0 -- the goal is off the map
        end
        if distance(life, life.goal) < stride then life.left = 0 end
    end

    local function think(animal)
        local life = animal.life
        if life.activity == 'walk' then walk(animal) else life.clock = life.clock + STEP end
        life.left = life.left - STEP
        if life.left <= 0 then
            local choices = ACTIVITIES[life.activity].next
            local choice = choices[math.floor(random(life, 1, #choices + 1))]
            begin(animal, animal.clips[choice] and choice or 'idle')
        end
    end

    local function show(animal, camera, dt)
        local life, kind, handle = animal.life, animal.kind, animal.handle
        local clip, ground, pitch = animal.clips[life.activity], api:environment(life.x, life.y), 0
        if kind.options.snow_coat then
            life.snow = clamp(life.snow + (ground.heavy_snow and dt / SNOW_GATHERS or -dt / SNOW_MELTS), 0, 1)
            handle:snow(life.snow)
        end
        if kind.options.aim_rig and camera then
            handle:look_at(camera.x, camera.y, camera.z, distance(life, camera) < 600 and 1 or 0, math.min(dt, 0.25))
        end
        if not kind.options.ground_rig then -- with one, the game tilts the body itself
            local front, back = ahead(life, life.yaw, kind.reach / 2), ahead(life, life.yaw, -kind.reach / 2)
            local rise = api:environment(front.x, front.y).z - api:environment(back.x, back.y).z
            pitch = math.deg(math.atan(rise, kind.reach))
        end
        -- `adapt` is 0 for a clip whose legs the game must leave alone. Otherwise it is absent, and the game decides.
        handle:pose(clip.name, clip.loop and life.clock or life.clock % clip.seconds, life.x, life.y, ground.z,
            life.yaw, pitch, 0, { jump = 0, emit = dt > 0, dt = math.min(dt, 1), adapt = clip.adapt })
        animal.unseen = 0
    end

    -- The circles that the map gives: every meadow, then every forest. The crossings are left for you to use.
    local function read_homes(habitats, camera)
        local homes = {}
        for _, part in ipairs({ 'meadow', 'forest' }) do
            for number, habitat in ipairs(type(habitats) == 'table' and habitats or {}) do
                local c = type(habitat) == 'table' and habitat[part]
                if type(c) == 'table' and within(c.x, -1e7, 1e7) and within(c.y, -1e7, 1e7)
                    and within(c.radius, 100, 10000) then
                    homes[#homes + 1] = c
                else
                    api:log(('the %s of habitat %d needs x, y and a radius of 100 to 10000'):format(part, number))
                end
            end
        end
        if #homes > 0 then return homes end
        -- The default is around the map's origin or, if that is not on the map, under the camera.
        local centre = not on_map({ x = 0, y = 0 }, DEFAULT_RADIUS) and camera or { x = 0, y = 0 }
        state.home = state.home or { x = centre.x, y = centre.y, radius = DEFAULT_RADIUS }
        return { state.home }
    end

    local function new_life(animal, seed)
        local life = { kind = animal.kind.name, random = seed, snow = 0 }
        for _ = 1, 3 do life.yaw = random(life, 0, 360) end -- the first draws of near seeds are alike
        for _ = 1, 200 do
            local place = spot_in(animal.home, life)
            if may_stand(animal, place) then
                life.x, life.y, animal.life = place.x, place.y, life
                return begin(animal, 'idle')
            end
        end
        error('its habitat is off the map', 0)
    end

    local function spawn(number, kind, home, seed, camera)
        local animal = { kind = kind, home = home, clips = choose_clips(kind), life = state.lives[tostring(number)] }
        -- A save may be older than the map's habitats or the mod's animals.
        local saved = animal.life
        if not (saved and saved.kind == kind.name and animal.clips[saved.activity] and may_stand(animal, saved)) then
            new_life(animal, math.floor(seed) * 8 + number)
        end
        animal.handle = api:spawn_animated(kind.model, kind.textures, kind.options)
        show(animal, camera, 0)
        animals[#animals + 1], state.lives[tostring(number)] = animal, animal.life
    end

    local function populate(camera)
        local options = api:mapmod_options()
        local function setting(name, most, default)
            if within(options[name], 1, most) then return options[name] end
            if options[name] ~= nil then api:log(('%s must be 1 to %d; using %d'):format(name, most, default)) end
            return default
        end
        local count, seed = setting('count', 8, clamp(#kinds, 2, 8)), setting('seed', 9999999, 1)
        local homes = read_homes(options.habitats, camera)
        if count < #kinds then api:log(('count is %s, too few to show all %d kinds'):format(count, #kinds)) end
        for number = 1, count do
            local kind, home = kinds[(number - 1) % #kinds + 1], homes[(number - 1) % #homes + 1]
            -- All of a map's mods share 16 entities, so this can fail through no fault of ours.
            local ok, reason = pcall(spawn, number, kind, home, seed, camera)
            if not ok then api:log(('animal %d (%s) is left out: %s'):format(number, kind.name, reason)) end
        end
    end

    local last_seconds, owed, was_paused = nil, 0, false
    local function frame()
        local now = api:environment()
        if not now.ready then return end
        if not last_seconds then populate(now.camera) end
        local elapsed = clamp(now.seconds - (last_seconds or now.seconds), 0, 0.25) -- no leap after a stall
        if now.paused and not was_paused then
            for _, animal in ipairs(animals) do animal.handle:pause() end
        end
        last_seconds, was_paused = now.seconds, now.paused
        if now.paused then return end
        owed = owed + elapsed
        local steps = math.floor(owed / STEP)
        owed = owed - steps * STEP
        for _, animal in ipairs(animals) do
            for _ = 1, steps do think(animal) end
            -- A pose costs milliseconds: every step within 15 m of the camera, down to twice a second far away.
            animal.unseen = animal.unseen + steps
            local wait = now.camera and clamp(distance(animal.life, now.camera) // 1500, 1, 15) or 1
            if animal.unseen >= wait then show(animal, now.camera, animal.unseen * STEP) end
        end
    end

    local visited = 0
    local function visit_next()
        if #animals == 0 then return end
        visited = visited % #animals + 1
        local life, kind = animals[visited].life, animals[visited].kind
        local z = api:environment(life.x, life.y).z + kind.height / 2
        api:focus_camera(life.x, life.y, z, clamp(kind.reach * 4, 100, 5000))
    end

    -- An error here would fail the whole map, so the real work waits for the first frame.
    api:on('map.ready', function()
        state = api:mod_state({})
        state.lives = state.lives or {}
        api:on_frame(frame)
        -- The game saves `state` after a timer, never after a frame.
        api:every(5000, function()
            local now = api:environment()
            if now.ready and not now.paused then api:expire_footprints() end
        end)
        local ok, reason = pcall(api.bind_key, api, 'F7', visit_next)
        if not ok then api:log('F7 is not available: ' .. tostring(reason)) end
    end)
end
